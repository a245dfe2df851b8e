/** Turns a workflow file's text into a mapping, or says where and why that failed. */
import { parseYaml } from "#yaml";
import { messageOf, UserError } from "../lib/errors.ts";
import { excerpt } from "../lib/excerpt.ts";
import { isObject, type Json } from "../lib/json.ts";

const LOCATE_MS = 400;
/** A cut inside a quoted text or a bracket fails too, so a few lines more are tried before a cut counts as broken. */
const LOOKAHEAD_LINES = 16;

export function parseDocument(text: string, path: string): Json {
  let parsed: unknown;
  try {
    parsed = parseYaml(text);
  } catch (cause) {
    throw new UserError(describeFailure(text, path, cause), { cause });
  }
  // A stray `---` splits the file into documents, which its author meant as one.
  const isSplit = Array.isArray(parsed) && /^(?:---|\.\.\.)/m.test(text);
  const documents = (isSplit ? (parsed as unknown[]) : [parsed]).filter(isObject);
  if (documents.length === 0)
    throw new UserError(`${path}:1: not a workflow, which has keys such as "workflow:". See "tidemark workflow init".`);
  return Object.fromEntries(documents.flatMap(Object.entries));
}

function describeFailure(text: string, path: string, cause: unknown): string {
  const reason = excerpt((messageOf(cause).split("\n")[0] ?? "").replace("YAML Parse error: ", ""), 100);
  if (cause instanceof RangeError || /aliasing|out of memory/i.test(reason))
    return `${path}: nested too deeply, or its aliases expand too far. Flatten it.`;
  const line = firstBadLine(text.split("\n"));
  return `${path}${line ? `:${line}` : ""}: invalid YAML (${reason}). Check the indentation and the quotes from there on.`;
}

/** Bun's parser names no line. The fault begins right after the longest start of the file that parses. */
function firstBadLine(lines: string[]): number | undefined {
  const deadline = Date.now() + LOCATE_MS;
  let [good, bad] = [0, lines.length];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    const end = Math.min(middle + LOOKAHEAD_LINES, bad);
    let count = middle;
    for (; count < end && !parses(lines.slice(0, count)); count++) if (Date.now() > deadline) return undefined;
    if (count < end) good = count;
    else bad = middle;
  }
  return good + 1;
}

function parses(lines: string[]): boolean {
  try {
    parseYaml(`${lines.join("\n")}\n`);
    return true;
  } catch {
    return false;
  }
}
