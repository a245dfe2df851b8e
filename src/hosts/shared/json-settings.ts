/** Edits an agent's JSON settings in place, so that comments, key order and indentation stay. */
import { isDeepStrictEqual } from "node:util";
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { UserError } from "../../lib/errors.ts";
import { isObject, type Json } from "../../lib/json.ts";

/** What the agent itself accepts. We refuse the rest: it would ignore our entries in such a file anyway. */
export interface JsonDialect {
  comments?: boolean;
  trailingCommas?: boolean;
}

const MAX_DEPTH = 100;

/** The library's parser recurses, and would overflow the stack. */
function isTooDeep(text: string): boolean {
  const scanner = createScanner(text, true);
  for (let depth = 0; depth <= MAX_DEPTH; ) {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    if (first === undefined) return false;
    if (first === "{" || first === "[") depth++;
    if (first === "}" || first === "]") depth = Math.max(0, depth - 1);
  }
  return true;
}

export function parseSettings(text: string | undefined, path: string, dialect: JsonDialect = {}): Json {
  const errors: ParseError[] = [];
  const options = {
    disallowComments: !dialect.comments,
    allowTrailingComma: dialect.trailingCommas,
    allowEmptyContent: true,
  };
  if (isTooDeep(text ?? "")) throw wrongShape(path, "the file", `nested at most ${MAX_DEPTH} deep`);
  const value: unknown = parse(text ?? "", errors, options);
  const [error] = errors;
  if (error) {
    const line = (text ?? "").slice(0, error.offset).split("\n").length;
    const cause = printParseErrorCode(error.error)
      .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
      .toLowerCase();
    throw new UserError(
      `${path}:${line}: invalid JSON (${cause}). Correct it and run the command again. Nothing was changed.`,
    );
  }
  if (value !== undefined && !isObject(value)) throw wrongShape(path, "the file", "an object");
  return value ?? {};
}

export function wrongShape(path: string, what: string, expected: string): UserError {
  return new UserError(
    `${path}: ${what} must be ${expected}. Correct it and run the command again. Nothing was changed.`,
  );
}

export function valueAt(text: string, location: JSONPath): unknown {
  return location.reduce<unknown>((value, step) => (value as Json | undefined)?.[step], parse(text));
}

function plain(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? null));
}

/** An index of -1 appends to a list. Setting the value that is already there, in any order of keys, changes nothing. */
export function setAt(text: string | undefined, location: JSONPath, value: unknown): string {
  const source = text?.trim() ? text : "{}\n";
  if (isDeepStrictEqual(plain(valueAt(source, location)), plain(value))) return source;
  const indent = /^[ \t]+(?=")/m.exec(source)?.[0] ?? "  ";
  const inserted = insert(source, location, value, indent);
  if (inserted !== undefined) return inserted;
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: "\n" };
  return applyEdits(source, modify(source, location, value, { formattingOptions }));
}

/**
 * Adds a last member to the deepest container on the way to `location`, and touches no other text: the library would
 * reformat its neighbours and part them from their comments. Undefined when this is no plain addition.
 */
function insert(text: string, location: JSONPath, value: unknown, indent: string): string | undefined {
  const tree = parseTree(text);
  if (!tree || findNodeAtLocation(tree, location)) return undefined;
  const [step, above] = [location.at(-1), location.slice(0, -1)];
  if (step === undefined || (typeof step === "number" && step !== -1)) return undefined;
  const container = findNodeAtLocation(tree, above);
  if (!container) return insert(text, above, step === -1 ? [value] : { [step]: value }, indent);
  if (container.type !== (step === -1 ? "array" : "object")) return undefined;

  const close = container.offset + container.length - 1;
  const end = text.slice(0, close).trimEnd().length;
  const last = container.children?.at(-1);
  const lastEnd = last ? last.offset + last.length : end;
  const trails = last !== undefined && commaAfter(text, lastEnd) !== undefined;
  const head = `${text.slice(0, lastEnd)}${last && !trails ? "," : ""}${text.slice(lastEnd, end)}`;
  const key = step === -1 ? "" : `${JSON.stringify(step)}: `;
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", container.offset) + 1))?.[0] ?? "";
  const member = `\n${key}${JSON.stringify(value, null, indent)}`.replaceAll("\n", `\n${outer}${indent}`);
  const gap = text.slice(end, close);
  return `${head}${member}${trails ? "," : ""}${last || gap.includes("\n") ? gap : `\n${outer}`}${text.slice(close)}`;
}

/** Removes a value, and then each container that this leaves empty. Comments around it stay. */
export function removeAt(text: string, location: JSONPath): string {
  const tree = parseTree(text);
  const found = tree && findNodeAtLocation(tree, location);
  const node = found?.parent?.type === "property" ? found.parent : found;
  const siblings = node?.parent?.children;
  if (!node?.parent || !siblings) return text;
  const end = node.offset + node.length;
  const hasComments = /\/[/*]/.test(
    text.slice(node.parent.offset, node.offset) + text.slice(end, node.parent.offset + node.parent.length),
  );
  if (siblings.length === 1 && location.length > 1 && !hasComments) return removeAt(text, location.slice(0, -1));

  const before = text.slice(0, node.offset);
  const start =
    /\/\/[^\n]*\s*$/.test(before.slice(-500)) && !text.startsWith("\n", end + 1) && !text.startsWith("\n", end)
      ? node.offset
      : before.trimEnd().length;
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, end) ?? (previous && commaAfter(text, previous.offset + previous.length));
  const cuts = [{ offset: start, length: end - start, content: "" }];
  return applyEdits(text, comma === undefined ? cuts : [...cuts, { offset: comma, length: 1, content: "" }]);
}

function commaAfter(text: string, offset: number): number | undefined {
  const gap = /(?:\s|\/\/[^\n]*|\/\*[\s\S]*?\*\/)*/y;
  gap.lastIndex = offset;
  gap.test(text);
  return text[gap.lastIndex] === "," ? gap.lastIndex : undefined;
}

/** For `SettingsFile.remove`: undefined when our entries were all that the file held. */
export function unlessEmptied(before: string, after: string): string | undefined {
  return after !== before && /^\s*\{\s*\}\s*$/.test(after) ? undefined : after;
}
