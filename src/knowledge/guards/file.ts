/** Reads guards.toml. A fault costs only the guard that has it. */
import { messageOf, UserError } from "../../lib/errors.ts";
import { readText } from "../../lib/files.ts";
import { asArray, isObject, type Json } from "../../lib/json.ts";
import { clip, nearest } from "../../lib/text.ts";
import { parseToml } from "../../lib/toml.ts";
import { readPrefix } from "./commands.ts";
import { GUARDS_VERSION, type Guard, type GuardDraft, type GuardScope, MAX_PATTERN_LENGTH } from "./guard.ts";

const MAX_GUARDS = 5000;
const MAX_PATTERNS = 100;
const MAX_PROBLEMS = 20;
const FIELDS = ["id", "command", "path", "except", "reason", "action", "enabled", "memory", "project"];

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
  for (const [index, table] of tables.slice(0, MAX_GUARDS).entries()) {
    try {
      const guard = guardFrom(table, scope);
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
    problems.push(messageOf(error));
    return salvage(text, path);
  }
  const { version = GUARDS_VERSION, guard = [], ...others } = document;
  if (version !== GUARDS_VERSION) problems.push(`${path}: version must be ${GUARDS_VERSION}. Upgrade tidemark.`);
  for (const name of Object.keys(others).slice(0, MAX_PROBLEMS))
    problems.push(`${path}: unknown key "${clip(name, 40)}". Start each guard with a [[guard]] line.`);
  return Array.isArray(guard) ? guard : [guard];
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

function patternsOf(table: Json, field: string): string[] {
  const patterns = [table[field] ?? []].flat();
  if (patterns.length > MAX_PATTERNS)
    throw new UserError(`${field} has over ${MAX_PATTERNS} entries. Split the guard.`);
  return patterns.map((pattern) => {
    if (typeof pattern === "string" && pattern.trim() !== "" && pattern.length <= MAX_PATTERN_LENGTH)
      return pattern.trim();
    throw new UserError(`${field} must be text of 1 to ${MAX_PATTERN_LENGTH} characters, or a list of such texts.`);
  });
}

/** Throws a `UserError` that says what is wrong with the table. */
export function guardFrom(table: unknown, scope: GuardScope): Guard {
  if (!isObject(table)) throw new UserError("not a table. Start each guard with a [[guard]] line.");
  const stray = Object.keys(table).find((name) => !FIELDS.includes(name));
  if (stray !== undefined)
    throw new UserError(`unknown key "${clip(stray, 40)}". Use ${nearest(stray, FIELDS) ?? FIELDS.join(", ")}.`);
  const { id, reason, enabled = true, memory, project } = table;
  const action = String(table.action ?? "refuse")
    .trim()
    .toLowerCase();
  const commands = patternsOf(table, "command");
  const paths = patternsOf(table, "path").map((glob) => glob.replaceAll("\\", "/"));
  const compound = commands.find((prefix) => !readPrefix(prefix));
  if (commands.length + paths.length === 0) throw new UserError("it guards nothing. Give it a command or a path.");
  if (compound) throw new UserError(`"${compound}" is not one simple command. Leave out pipes, && and redirections.`);
  if (paths.some((glob) => glob.startsWith("!"))) throw new UserError('a path cannot start with "!". Use except.');
  if (typeof reason !== "string" || reason.trim() === "")
    throw new UserError("it has no reason. Add one that tells the agent what to do instead.");
  if (action !== "refuse" && action !== "warn") throw new UserError('action must be "refuse" or "warn".');
  if (typeof enabled !== "boolean") throw new UserError("enabled must be true or false, without quotes.");
  if (memory !== undefined && typeof memory !== "number") throw new UserError("memory must be a memory's number.");
  if (project !== undefined && typeof project !== "string") throw new UserError("project must be text.");
  const draft: GuardDraft = { commands, paths, except: patternsOf(table, "except"), reason: reason.trim(), action };
  return { id: clip(String(id ?? "").trim(), 60) || nameFor(draft), scope, ...draft, enabled, memory, project };
}

/** `git push --force` is `git-push-force`. */
export function nameFor({ commands, paths }: GuardDraft): string {
  const words = (commands[0] ?? paths[0] ?? "").toLowerCase().match(/[a-z0-9\u00c0-\uffff]+/g);
  return words?.slice(0, 5).join("-").slice(0, 40) ?? "guard";
}
