/** Lists and changes guards, keeping the comments and layout of their files. */
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { openForEdit, requireInside } from "../../lib/edit-file.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import { MAX_TEXT_BYTES } from "../../lib/files.ts";
import { redact } from "../../lib/redact.ts";
import { nearest } from "../../lib/text.ts";
import { parseToml } from "../../lib/toml.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { builtInGuard } from "./built-in.ts";
import { type GuardFile, guardFrom, nameFor, parseGuards, readGuardFile, tableOf, versionFault } from "./file.ts";
import {
  fileInForce,
  GUARDS_VERSION,
  type Guard,
  type GuardDraft,
  type GuardScope,
  guardScopes,
  guardsFile,
} from "./guard.ts";
import { patchGuard } from "./patch.ts";
import { clearTally, type Tally, tallyOf } from "./tally.ts";

export interface ListedGuard extends Guard, Tally {
  /** Null for the built-in guard. */
  file: string | null;
}

export interface AddOptions {
  memory?: number;
  memory_uid?: string;
  enabled?: boolean;
  /** One of `projectKeys`: the guard then holds in that project alone. */
  project?: string;
  /** The default is `personal`. */
  scope?: GuardScope;
  id?: string;
}

/** Null clears a field. */
export type GuardChanges = Partial<GuardDraft & Pick<Guard, "enabled">> & {
  [Field in "memory" | "memory_uid" | "project"]?: Guard[Field] | null;
};

function pathToRead(workspace: Workspace, scope: GuardScope): string {
  return fileInForce(workspace, scope)?.path ?? guardsFile(workspace, scope);
}

/** Personal guards of every project, then this repository's. The built-in one is not among them. */
export function listGuards(workspace: Workspace): ListedGuard[] {
  return guardScopes(workspace).flatMap((scope) => {
    const file = pathToRead(workspace, scope);
    return readGuardFile(file, scope).guards.map(({ index: _, ...guard }) => ({
      ...guard,
      ...tallyOf(workspace, guard),
      file,
    }));
  });
}

export function listedBuiltIn(workspace: Workspace): ListedGuard {
  const guard = builtInGuard(workspace);
  return { ...guard, ...tallyOf(workspace, guard), file: null };
}

/** What is wrong in the two files, each with its remedy. */
export function guardProblems(workspace: Workspace): string[] {
  return guardScopes(workspace).flatMap((scope) => readGuardFile(pathToRead(workspace, scope), scope).problems);
}

/** Adding a guard that is already there changes nothing, and returns that one. */
export function addGuard(workspace: Workspace, draft: GuardDraft, options: AddOptions = {}): Guard {
  const { scope = "personal", enabled = true, memory, memory_uid, project } = options;
  // A memory's guard comes from its redacted words, or from a copy that must be restored whole.
  if (memory_uid === undefined) refuseSecrets(draft);
  let added = checked({ ...draft, id: options.id ?? nameFor(draft), scope, enabled, memory, memory_uid, project });
  rewrite(workspace, scope, (text, { guards }) => {
    const twin = guards.find((guard) => sameGuard({ ...guard, id: options.id ? guard.id : added.id }, added));
    if (twin) {
      added = checked(twin);
      return undefined;
    }
    const name = added.id;
    const isTaken = (): boolean => guards.some(({ id }) => id === added.id);
    if (options.id && isTaken()) throw new UserError(`a guard named "${name}" exists. Choose another id.`);
    for (let number = 2; isTaken(); number++) added.id = `${name}-${number}`;
    const fields = Object.entries(tableOf(added)).map(([key, value]) => `${key} = ${tomlValue(value)}\n`);
    return { text: `${text.trimEnd()}\n\n[[guard]]\n${fields.join("")}`.trimStart(), guards: [...guards, added] };
  });
  return added;
}

export function editGuard(workspace: Workspace, id: string, changes: GuardChanges, scope?: GuardScope): Guard {
  const found = findGuard(workspace, id, scope);
  const given = Object.entries(changes).flatMap(([field, value]) =>
    value === undefined ? [] : [[field, value ?? undefined]],
  );
  const edited = checked({ ...found, ...Object.fromEntries(given) });
  refuseSecrets(edited, found);
  replaceGuards(workspace, found.scope, (guard) => (guard.id === id ? edited : guard));
  return edited;
}

export function removeGuard(workspace: Workspace, id: string, scope?: GuardScope): Guard {
  const found = findGuard(workspace, id, scope);
  replaceGuards(workspace, found.scope, (guard) => (guard.id === id ? undefined : guard));
  clearTally(workspace, found);
  return found;
}

function findGuard(workspace: Workspace, id: string, scope: GuardScope | undefined): Guard & { scope: GuardScope } {
  const all = listGuards(workspace).filter((guard) => scope === undefined || guard.scope === scope);
  const [found, other] = all.filter((guard) => guard.id === id);
  if (other) throw new UserError(`"${id}" is both a personal and a team guard. Say which with --scope.`);
  if (found?.scope === "team" && found.file !== guardsFile(workspace, "team"))
    throw new UserError(`"${id}" is in ${found.file}. Change it from that checkout.`);
  if (found && found.scope !== "built-in") return { ...found, scope: found.scope };
  if (id === "built-in") throw new UserError('turn that one off with "tidemark config set guards.builtin false".');
  const near = nearest(
    id,
    all.map((guard) => guard.id),
  );
  throw new UserError(`no guard "${id}". ${near ? `Did you mean ${near}?` : 'See "tidemark guard list".'}`);
}

/** A JSON string is a TOML string, once DEL is escaped. */
function tomlValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(tomlValue).join(", ")}]`;
  return JSON.stringify(value).replaceAll("\u007f", "\\u007f");
}

/** `texts` are left out: a guard against adding a secret has to spell what one looks like. */
function patternsOf(draft: GuardDraft): string[] {
  const { commands, paths, folders, requires, before, when, except } = draft;
  return [commands, paths, folders, requires, before, when, except].flatMap((list) => list ?? []);
}

/** A redacted pattern would match nothing. One that is in the file already must not stand in the way of other changes. */
function refuseSecrets(draft: GuardDraft, stored?: GuardDraft): void {
  const kept = stored ? patternsOf(stored) : [];
  const secret = patternsOf(draft).find((pattern) => !kept.includes(pattern) && redact(pattern) !== pattern);
  if (secret !== undefined)
    throw new UserError(
      `cannot save this guard: "${redact(secret)}" seems to hold a secret, and guards are stored as plain text. Leave that part out.`,
    );
}

function checked(guard: Guard): Guard {
  try {
    const reason = redact(guard.reason).toWellFormed();
    return guardFrom(tableOf({ ...guard, reason }), guard.scope === "team" ? "team" : "personal");
  } catch (cause) {
    throw new UserError(`cannot save this guard: ${messageOf(cause)}`, { cause });
  }
}

function sameGuard(a: Guard, b: Guard): boolean {
  return JSON.stringify(tableOf(a)) === JSON.stringify(tableOf(b));
}

function replaceGuards(workspace: Workspace, scope: GuardScope, replace: (guard: Guard) => Guard | undefined): void {
  rewrite(workspace, scope, (original, { guards }) => {
    let text = original;
    // From the end, so that a removal leaves the places of the others as they were.
    for (const guard of guards.toReversed()) {
      const next = replace(guard);
      if (next !== guard) text = patchGuard(text, guard.index, next && tableOf(next));
    }
    return { text, guards: guards.flatMap((guard) => replace(guard) ?? []) };
  });
}

type Change = (text: string, file: GuardFile) => { text: string; guards: Guard[] } | undefined;

/** Saves only text that reads back as the guards that were meant. */
function rewrite(workspace: Workspace, scope: GuardScope, change: Change): void {
  if (workspace.home.readOnly) return;
  const path = guardsFile(workspace, scope);
  if (scope === "team") requireInside(workspace.root, path);
  workspace.home.withEditLock(path, () => {
    const file = openForEdit(path, scope === "personal" ? 0o600 : 0o644);
    const before = file.text ?? `version = ${GUARDS_VERSION}\n`;
    const { version = GUARDS_VERSION } = parseToml(before, path);
    const fault = versionFault(version, path);
    if (fault) throw new UserError(fault);
    const after = change(before, parseGuards(before, path, scope));
    if (!after) return;
    const saved = parseGuards(after.text, path, scope).guards;
    const isFaithful =
      saved.length === after.guards.length &&
      after.guards.every((guard, index) => sameGuard({ ...(saved[index] ?? guard), id: guard.id }, guard));
    if (!isFaithful || Buffer.byteLength(after.text) > MAX_TEXT_BYTES)
      throw new UserError(`${path}: too large, or laid out in a way that tidemark cannot edit. Change it by hand.`);
    mkdirSync(dirname(path), { recursive: true });
    file.save(`${after.text.trimEnd()}\n`);
  });
}
