import { messageOf } from "../../lib/errors.ts";
import { peekText, readText } from "../../lib/files.ts";
import { isObject, type Json } from "../../lib/json.ts";
import { parseToml } from "../../lib/toml.ts";
import type { Env } from "../../model/event.ts";
import { CONFIG_KEYS, type ConfigKey, canonicalKey, KEYS, type KeySpec, LOW_THRESHOLD_ALIAS } from "./keys.ts";
import { looseStatements, protectionIn } from "./salvage.ts";
import { checkValue, fromText, unknownKey } from "./values.ts";

export const CONFIG_VERSION = 1;

export type LayerName = "env" | "project" | "root" | "user" | "default";

export interface Origin {
  layer: LayerName;
  /** The file or the variable. */
  source: string;
}

export interface Layer {
  values: Map<ConfigKey, Origin & { value: unknown }>;
  problems: string[];
  /** Some of what the user wrote could not be read. */
  unsure?: boolean;
}

export interface LayerFile {
  layer: LayerName;
  path: string;
  /** Jerry's file also holds keys that are none of ours. */
  foreign?: boolean;
}

function flatten(table: Json, prefix = ""): [string, unknown][] {
  return Object.entries(table).flatMap(([name, value]): [string, unknown][] =>
    isObject(value) && !(value instanceof Date) && prefix === ""
      ? flatten(value, `${name}.`)
      : [[prefix + name, value]],
  );
}

function isPersonal(layer: LayerName): boolean {
  return layer === "user" || layer === "env";
}

function put(into: Layer, name: string, origin: Origin, read: (key: ConfigKey) => unknown): void {
  const key = canonicalKey(name);
  if (!key || (name === LOW_THRESHOLD_ALIAS && into.values.has(key))) return;
  const spec: KeySpec = KEYS[key];
  try {
    if (spec.personal && !isPersonal(origin.layer)) {
      throw new Error(`${key} is not read from a repository. Set it with "tidemark config set --scope user".`);
    }
    into.values.set(key, { ...origin, value: checkValue(key, read(key)) });
  } catch (error) {
    into.problems.push(`${origin.source}: ${messageOf(error)}`);
  }
}

/** `text` stands in for the file's content, to try a change before it is saved. */
export function readFileLayer({ layer, path, foreign }: LayerFile, text?: string): Layer {
  const result: Layer = { values: new Map(), problems: [] };
  const origin = { layer, source: path };
  try {
    const content = text ?? readText(path);
    for (const [name, value] of content ? flatten(parseToml(content, path)) : []) {
      if (canonicalKey(name)) put(result, name, origin, () => value);
      else if (foreign || (name === "version" && value === CONFIG_VERSION)) continue;
      else if (name === "version")
        result.problems.push(`${path}: version must be ${CONFIG_VERSION}. Upgrade tidemark.`);
      else result.problems.push(`${path}: ${unknownKey(name)}`);
    }
  } catch (error) {
    result.problems.push(messageOf(error));
  }
  if (result.problems.length > 0 && !foreign) {
    for (const [name, raw] of looseStatements(text ?? peekText(path) ?? "")) keepProtection(result, name, raw, origin);
  }
  return { ...result, unsure: result.problems.length > 0 && isPersonal(layer) };
}

/** A setting that protects the user holds even where it is miswritten. */
function keepProtection(into: Layer, name: string, raw: string, origin: Origin): void {
  const [key, value] = protectionIn(name, raw) ?? [];
  if (!key || into.values.has(key)) return;
  const spec: KeySpec = KEYS[key];
  if (!spec.personal || isPersonal(origin.layer)) into.values.set(key, { ...origin, value });
}

function variableFor(key: string, prefix = "TIDEMARK_"): string {
  return prefix + key.replace(".", "_").toUpperCase();
}

/** One or two underscores may follow the section. Variables that name no key are left alone: some are not config. */
export function readEnvLayer(env: Env, variables: string[], prefix: string): Layer {
  const result: Layer = { values: new Map(), problems: [] };
  for (const variable of variables) {
    const raw = variable.startsWith(prefix) && variable !== "TIDEMARK_HOME" ? env[variable] : undefined;
    if (!raw) continue;
    const spelling = variable.replace("__", "_");
    const name = [...CONFIG_KEYS, LOW_THRESHOLD_ALIAS].find((key) => variableFor(key, prefix) === spelling);
    if (!name) continue;
    const origin: Origin = { layer: "env", source: variable };
    put(result, name, origin, (key) => fromText(key, raw));
    if (result.problems.length > 0) keepProtection(result, name, raw, origin);
  }
  return { ...result, unsure: result.problems.length > 0 };
}
