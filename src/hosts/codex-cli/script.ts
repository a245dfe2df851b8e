/** Reads tool calls out of the JavaScript that a model writes in code mode. It reads literals and runs nothing. */
import type { Json } from "../../lib/json.ts";

const MAX_DEPTH = 8;
const MAX_CALLS = 50;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f", "\n": "" };
const TOKEN = /\/\/.*|[\w$]+|\S/g;

/** A string literal's value, or any other token's text. */
type Token = string | { value: string };

interface Scan {
  tokens: Token[];
  at: number;
  variables: Map<string, unknown>;
}

export interface ScriptCall {
  name: string;
  /** The first argument. Whatever the script computes is undefined. */
  input: unknown;
}

/** ``await tools.exec_command({ cmd: `ls` })`` is `[{ name: "exec_command", input: { cmd: "ls" } }]`. */
export function scriptCalls(source: string): ScriptCall[] {
  const scan: Scan = { tokens: tokenise(source), at: 0, variables: new Map() };
  const calls: ScriptCall[] = [];
  // A value may hold further declarations, each of which would read the rest of it again.
  let allowance = MAX_DEPTH * scan.tokens.length;
  for (let index = 0; index < scan.tokens.length && calls.length < MAX_CALLS; index++) {
    const first = scan.tokens[index];
    if (first !== "tools" && first !== "const" && first !== "let") continue;
    const [second, third, fourth] = scan.tokens.slice(index + 1, index + 4);
    if (first === "tools" && second === "." && typeof third === "string" && fourth === "(") {
      scan.at = index + 4;
      calls.push({ name: third, input: readValue(scan, 0) });
    } else if (typeof second === "string" && third === "=" && allowance > 0) {
      scan.at = index + 3;
      scan.variables.set(second, readValue(scan, 0));
      allowance -= scan.at - index;
    }
  }
  return calls;
}

function tokenise(source: string): Token[] {
  const tokens: Token[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(source); match; match = TOKEN.exec(source)) {
    const [text] = match;
    if (text === '"' || text === "'" || text === "`") {
      let end = TOKEN.lastIndex;
      while (end < source.length && source[end] !== text) end += source[end] === "\\" ? 2 : 1;
      tokens.push({ value: unescaped(source.slice(TOKEN.lastIndex, end)) });
      TOKEN.lastIndex = end + 1;
    } else if (!text.startsWith("//")) tokens.push(text);
  }
  return tokens;
}

function unescaped(literal: string): string {
  return literal.replace(/\\(u[\da-fA-F]{4}|[\s\S])/g, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  );
}

function readValue(scan: Scan, depth: number): unknown {
  const token = scan.tokens[scan.at];
  let value: unknown;
  if (token === "{" || token === "[") {
    if (depth === MAX_DEPTH) return undefined;
    const members = readMembers(scan, depth + 1, token === "{");
    value = token === "{" ? members : Object.values(members);
  } else if (typeof token === "object" || /^[\w$]/.test(token ?? "")) {
    value = typeof token === "object" ? token.value : scan.variables.get(token ?? "");
    scan.at++;
  }
  const next = scan.tokens[scan.at];
  return next === "+" || next === "." || next === "(" || next === "?" ? undefined : value;
}

function readMembers(scan: Scan, depth: number, named: boolean): Json {
  const members = new Map<string, unknown>();
  do {
    const token = scan.tokens[++scan.at];
    if (token === undefined || token === "}" || token === "]") break;
    const key = named ? (typeof token === "string" ? token : token.value) : String(members.size);
    if (named && scan.tokens[scan.at + 1] === ":") scan.at += 2;
    members.set(key, readValue(scan, depth));
    skipExpression(scan);
  } while (scan.tokens[scan.at] === ",");
  scan.at++;
  return Object.fromEntries(members);
}

/** Moves to the comma or the bracket that ends the current member. */
function skipExpression(scan: Scan): void {
  for (let open = 0; scan.at < scan.tokens.length; scan.at++) {
    const token = scan.tokens[scan.at];
    if (token === "(" || token === "[" || token === "{") open++;
    else if (token === ")" || token === "]" || token === "}") open--;
    if (open < 0 || (open === 0 && token === ",")) return;
  }
}
