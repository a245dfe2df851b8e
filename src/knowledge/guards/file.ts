/** Reads guards.toml. A fault costs only the guard that has it. */
import { messageOf, UserError } from "../../lib/errors.ts";
import { readText } from "../../lib/files.ts";
import { asArray, isObject, type Json } from "../../lib/json.ts";
import { clip, nearest } from "../../lib/text.ts";
import { parseToml } from "../../lib/toml.ts";
import { readPrefix } from "./commands.ts";
import {
  FINISH,
  GUARDS_VERSION,
  type Guard,
  type GuardDraft,
  type GuardScope,
  MAX_PATTERN_LENGTH,
  PATTERN_KEYS,
  type Patterns,
  patternsFrom,
} from "./guard.ts";

const MAX_GUARDS = 5000;
const MAX_PATTERNS = 100;
const MAX_PROBLEMS = 20;
/** Every hook reads the standing of each, so there must be few. */
const MAX_CHECKS = 50;
const OTHER_KEYS = ["id", "reason", "action", "enabled", "memory", "memory_uid", "project"];

export interface GuardFile {
  /** `index` is the guard's place among the file's tables. */
  guards: (Guard & { index: number })[];
  problems: string[];
}

export function readGuardFile(path: string, scope: GuardScope): GuardFile {
  try {
    return parseGuards(readText(path) ?? "", path, scope);
  } catch (error) {
    return { guards: [], problems: [messageOf(error)] };
  }
}

export function parseGuards(text: string, path: string, scope: GuardScope): GuardFile {
  const { guards, problems }: GuardFile = { guards: [], problems: [] };
  const tables = tablesIn(text, path, problems);
  if (tables.length > MAX_GUARDS) problems.push(`${path}: only the first ${MAX_GUARDS} guards are read. Remove some.`);
  const ids = new Set<string>();
  let checks = 0;
  for (const [index, table] of tables.slice(0, MAX_GUARDS).entries()) {
    try {
      const guard = guardFrom(table, scope);
      checks += guard.requires?.length ?? 0;
      if (guard.requires && checks > MAX_CHECKS)
        throw new UserError(`a file can require at most ${MAX_CHECKS} checks. Remove some.`);
      const id = ids.has(guard.id) ? `${guard.id}-${index + 1}` : guard.id;
      ids.add(id);
      guards.push({ ...guard, id, index });
    } catch (error) {
      problems.push(`${path}: guard ${index + 1}: ${messageOf(error)}`);
    }
  }
  return { guards, problems: problems.slice(0, MAX_PROBLEMS) };
}

function tablesIn(text: string, path: string, problems: string[]): unknown[] {
  let document: Json;
  try {
    document = parseToml(text, path);
  } catch (error) {
    const pasted = text.includes("\u00a0") ? " It has no-break spaces, as pasted text does: type plain ones." : "";
    problems.push(messageOf(error) + pasted);
    return salvage(text.replaceAll("\u00a0", " "), path);
  }
  const { version = GUARDS_VERSION, guard = [], ...others } = document;
  const fault = versionFault(version, path);
  if (fault) problems.push(fault);
  for (const name of Object.keys(others).slice(0, MAX_PROBLEMS))
    problems.push(`${path}: unknown key "${clip(name, 40)}". Start each guard with a [[guard]] line.`);
  return Array.isArray(guard) ? guard : [guard];
}

export function versionFault(version: unknown, path: string): string | undefined {
  if (version === GUARDS_VERSION) return undefined;
  return `${path}: version must be ${GUARDS_VERSION}${typeof version === "number" ? ". Upgrade tidemark" : ", without quotes"}.`;
}

/** The tables that parse on their own, in a file that does not. */
function salvage(text: string, path: string): unknown[] {
  return text.split(/^(?=[ \t]{0,20}\[\[)/m, MAX_GUARDS).flatMap((piece) => {
    try {
      return asArray(parseToml(piece, path).guard);
    } catch {
      return [];
    }
  });
}

function patternsOf(table: Json, key: string): string[] {
  const patterns = [table[key] ?? []].flat();
  if (patterns.length > MAX_PATTERNS) throw new UserError(`${key} has over ${MAX_PATTERNS} entries. Split the guard.`);
  return patterns.map((pattern) => {
    const typed = typeof pattern === "string" && pattern.length <= MAX_PATTERN_LENGTH ? asTyped(pattern, key) : "";
    if (typed !== "") return typed;
    throw new UserError(`${key} must be text of 1 to ${MAX_PATTERN_LENGTH} characters, or a list of such texts.`);
  });
}

/** Undoes what a web page or a word processor does to a pattern. In a text, odd quotes and dashes may be the point. */
function asTyped(pattern: string, key: string): string {
  const spaced = pattern.replace(/[^\S\t\n]/g, " ");
  if (key === "text") return spaced.trim();
  const plain = spaced
    .replace(/(?!\p{Join_Control})\p{Cf}/gu, "")
    .replace(/[\u2010\u2011\u2212]/g, "-")
    .trim()
    .replace(/^[`“‘]([^`“‘]*)[`”’]$/, "$1");
  if (key === "path" || key === "folder" || key === "when") return plain.replaceAll("\\", "/");
  if (key === "before" && plain.toLowerCase() === FINISH) return FINISH;
  if (/(?:^|\s)[–—]/.test(plain))
    throw new UserError(`"${plain}" has a long dash, as pasted text often does. Type - or -- in its place.`);
  return plain.replace(/^\$ +/, "").replace(/[“”]/g, '"').replace(/[‘’]/g, "'");
}

/** What keeps these patterns from making one guard that can match. */
function faultIn({ commands, paths, texts, folders, requires, before, when }: Patterns): string | undefined {
  const compound = [...commands, ...requires, ...before].find((prefix) => !readPrefix(prefix));
  const moment = before.find((prefix) => /^(?:finish\w+|stop|done|end|commit|push)$/i.test(prefix));
  const expression = texts.find((text) => /\\[.()bdsw]|^\/.+\/[gim]*$/.test(text));
  const bans = commands.length + paths.length + texts.length;
  if (bans + requires.length === 0)
    return "it guards nothing. Give it a command or a path, a text, or a check to require.";
  if (compound)
    return `"${compound}" is not one simple command. Leave out pipes, && and redirections, and list each command.`;
  if (requires.length > 0 && bans > 0) return "require does not go with command, path or text. Use before and when.";
  if (requires.length > 0 && before.length === 0)
    return `require needs before: "${FINISH}", or a command such as "git commit".`;
  if (requires.length === 0 && before.length + when.length > 0) return "before and when go with require.";
  if (moment) return `before "${moment}" would never come. Use "${FINISH}", or a whole command such as "git commit".`;
  if (requires.some((check) => before.includes(check))) return "a check cannot be required before itself.";
  if (folders.length > 0 && (commands.length === 0 || bans > commands.length))
    return "folder goes with command alone. For files, put the folder in the glob.";
  if ([...paths, ...when, ...folders].some((glob) => glob.startsWith("!")))
    return 'a path cannot start with "!". Use except.';
  if (expression) return `text "${expression}" looks like a regular expression. Write it plainly, with * for anything.`;
  if (texts.some((text) => text.includes("\n") || text.replaceAll("*", "").trim() === ""))
    return "a text must be one line, with more in it than *.";
  return undefined;
}

/** Throws a `UserError` that says what is wrong with the table. */
export function guardFrom(table: unknown, scope: GuardScope): Guard {
  if (!isObject(table)) throw new UserError("not a table. Start each guard with a [[guard]] line.");
  const keys = [...Object.values(PATTERN_KEYS), ...OTHER_KEYS];
  const stray = Object.keys(table).find((name) => !keys.includes(name));
  if (stray !== undefined)
    throw new UserError(`unknown key "${clip(stray, 40)}". Use ${nearest(stray, keys) ?? keys.join(", ")}.`);
  const { id, reason, enabled = true, memory, memory_uid, project } = table;
  const action = String(table.action ?? "refuse")
    .trim()
    .toLowerCase();
  const patterns = patternsFrom((key) => patternsOf(table, key));
  const fault = faultIn(patterns);
  if (fault) throw new UserError(fault);
  if (typeof reason !== "string" || reason.trim() === "")
    throw new UserError("it has no reason. Add one that tells the agent what to do instead.");
  if (action !== "refuse" && action !== "warn") throw new UserError('action must be "refuse" or "warn".');
  if (typeof enabled !== "boolean") throw new UserError("enabled must be true or false, without quotes.");
  if (memory !== undefined && typeof memory !== "number") throw new UserError("memory must be a memory's number.");
  if (memory_uid !== undefined && typeof memory_uid !== "string") throw new UserError("memory_uid must be text.");
  if (project !== undefined && typeof project !== "string") throw new UserError("project must be text.");
  const { commands, paths, except, ...others } = patterns;
  const given = Object.fromEntries(Object.entries(others).filter(([, list]) => list.length > 0));
  const draft: GuardDraft = { commands, paths, ...given, except, reason: reason.trim(), action };
  const name = clip(String(id ?? "").trim(), 60) || nameFor(draft);
  return { id: name, scope, ...draft, enabled, memory, memory_uid, project };
}

/** A guard as guards.toml holds it. `guardFrom` reads it back. */
export function tableOf(guard: Guard): Json {
  const { id, reason, action, enabled, memory, memory_uid, project } = guard;
  const lists = Object.entries(PATTERN_KEYS).map(([field, key]) => {
    const list = guard[field as keyof Patterns] ?? [];
    return [key, list.length > 1 ? list : list[0]];
  });
  const table = {
    id,
    ...Object.fromEntries(lists),
    reason,
    action: action === "refuse" ? undefined : action,
    enabled: enabled ? undefined : enabled,
    memory,
    memory_uid,
    project,
  };
  return Object.fromEntries(Object.entries(table).filter(([, value]) => value !== undefined));
}

/** `git push --force` is `git-push-force`. */
export function nameFor({ commands, paths, texts, requires }: GuardDraft): string {
  const pattern = requires?.[0] ? `require ${requires[0]}` : (commands[0] ?? texts?.[0] ?? paths[0] ?? "");
  const words = pattern.toLowerCase().match(/[a-z0-9\u00c0-\u1fff\u2070-\ufefe]+/g);
  return words?.slice(0, 5).join("-").slice(0, 40) ?? "guard";
}
