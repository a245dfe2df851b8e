import { UserError } from "../../lib/errors.ts";
import { clip, nearest } from "../../lib/text.ts";
import { LEVELS, type Level } from "../../model/criticality.ts";
import { CONFIG_KEYS, type ConfigKey, KEYS, type KeySpec, PROFILES, type Profile, type ValueType } from "./keys.ts";

const EXPECTED: Record<ValueType, string> = {
  boolean: "true or false",
  fraction: "a number above 0 and at most 1",
  count: "a whole number, 0 or more",
  positive: "a whole number, 1 or more",
  text: "text",
  level: "C1, C2, C3 or C4",
  profile: "full or quiet",
  list: "a list of texts",
  patterns: "a list of regular expressions",
  passage: "text, or false",
};

function isPattern(source: string): boolean {
  try {
    return new RegExp(source) !== undefined;
  } catch {
    return false;
  }
}

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

function hasType(type: ValueType, value: unknown): boolean {
  switch (type) {
    case "boolean":
      return typeof value === "boolean";
    case "fraction":
      return typeof value === "number" && value > 0 && value <= 1;
    case "count":
    case "positive":
      return Number.isSafeInteger(value) && (value as number) >= (type === "count" ? 0 : 1);
    case "text":
      return typeof value === "string";
    case "level":
      return LEVELS.includes(value as Level);
    case "profile":
      return PROFILES.includes(value as Profile);
    case "list":
      return isTextList(value);
    case "patterns":
      return isTextList(value) && value.every(isPattern);
    case "passage":
      return typeof value === "string" || value === false;
  }
}

function inUsualCase(type: ValueType, text: string): string {
  if (type === "level") return text.toUpperCase();
  return type === "profile" ? text.toLowerCase() : text;
}

/** The value as the config holds it. Throws when it has the wrong type. */
export function checkValue(key: ConfigKey, value: unknown): unknown {
  const spec: KeySpec = KEYS[key];
  if (spec.type === "passage" && (value === "off" || value === "")) return false;
  if (spec.default === null && (value === "off" || value === "auto" || value === (spec.type === "passage")))
    return null;
  const normal = typeof value === "string" ? inUsualCase(spec.type, value) : value;
  if (hasType(spec.type, normal)) return normal;
  throw new UserError(`${key} must be ${EXPECTED[spec.type]}, not ${clip(JSON.stringify(value) ?? "that", 60)}.`);
}

/** What a value typed in a variable or on the command line stands for; `checkValue` comes next. */
export function fromText(key: ConfigKey, raw: string): unknown {
  const { type }: KeySpec = KEYS[key];
  const word = raw.trim().toLowerCase();
  if (type === "text") return raw;
  if (type === "passage") return word === "false" ? false : word === "true" ? true : raw;
  if (type === "boolean") return parseBoolean(word) ?? raw;
  if (type === "list" || type === "patterns") return parseList(raw.trim(), type === "list");
  if (word === "false") return false;
  const number = Number(word.replaceAll("_", ""));
  return word === "" || Number.isNaN(number) ? raw.trim() : number;
}

export function parseBoolean(text: string | undefined): boolean | undefined {
  const word = text?.trim().toLowerCase() ?? "";
  if (["1", "true", "yes", "on"].includes(word)) return true;
  return ["0", "false", "no", "off"].includes(word) ? false : undefined;
}

function parseList(text: string, commaSeparated: boolean): unknown {
  try {
    if (text.startsWith("[")) return JSON.parse(text);
  } catch {
    // A glob or a pattern can start with a bracket too.
  }
  return (commaSeparated ? text.split(",") : [text]).map((item) => item.trim()).filter(Boolean);
}

export function unknownKey(name: string): string {
  const near = nearest(name, CONFIG_KEYS);
  const remedy = near ? `Did you mean ${near}?` : 'Run "tidemark config show" to list the keys.';
  return `unknown key "${clip(name, 80)}". ${remedy}`;
}
