import { parse, patch } from "@decimalturn/toml-patch";
import { type EditableFile, openForEdit, requireInside } from "../../lib/edit-file.ts";
import { UserError } from "../../lib/errors.ts";
import { asObject, type Json } from "../../lib/json.ts";
import { parseToml } from "../../lib/toml.ts";
import type { Workspace } from "../workspace.ts";
import { type ConfigKey, canonicalKey, THRESHOLD_KEYS } from "./keys.ts";
import { keepLastGood } from "./last-good.ts";
import { CONFIG_VERSION } from "./layers.ts";
import { configFile, loadConfig } from "./load.ts";
import { checkValue, unknownKey } from "./values.ts";

export const SCOPES = ["user", "root", "project"] as const;
export type ConfigScope = (typeof SCOPES)[number];

export function requireKey(name: string): ConfigKey {
  const key = canonicalKey(name);
  if (!key) throw new UserError(unknownKey(name));
  return key;
}

function scopeFile({ home, root, projectDir }: Workspace, scope: ConfigScope): string {
  return scope === "user" ? home.path("config") : configFile(scope === "root" ? root : (projectDir ?? root));
}

function withValue(text: string, key: ConfigKey, value: unknown): string {
  const [section = "", name] = key.split(".");
  const document: Json = parse(text);
  if (name === undefined) return patch(text, { ...document, [section]: value });
  if (document[section] === undefined) {
    const added = patch("", { [name]: value });
    return `${text.trimEnd()}\n\n[${section}]\n${added.trim()}\n`.trimStart();
  }
  const table = asObject(document[section]);
  table[key === THRESHOLD_KEYS[0] && "low_threshold" in table ? "low_threshold" : name] = value;
  return patch(text, document);
}

/** Sets keys in one layer's file and returns its path. Comments stay; a change that would break the config changes nothing. */
export function setConfig(
  workspace: Workspace,
  scope: ConfigScope,
  changes: Partial<Record<ConfigKey, unknown>>,
): string {
  const path = scopeFile(workspace, scope);
  if (scope !== "user") requireInside(workspace.root, path);
  workspace.home.withEditLock(path, () => {
    const file = openForEdit(path, scope === "user" ? 0o600 : 0o644);
    file.save(withChanges(workspace, file, changes));
    keepLastGood(workspace.home);
  });
  return path;
}

function withChanges(workspace: Workspace, file: EditableFile, changes: Partial<Record<ConfigKey, unknown>>): string {
  let text = file.text ?? `version = ${CONFIG_VERSION}\n`;
  parseToml(text, file.path);
  for (const [key, given] of Object.entries(changes) as [ConfigKey, unknown][]) {
    text = withValue(text, key, checkValue(key, given) ?? "auto");
  }
  // With this shell's variables, and as a hook without them would see it.
  for (const env of [workspace.env, { TIDEMARK_PROJECT: workspace.config.project }]) {
    const before = loadConfig({ ...workspace, env }).problems;
    const problem = loadConfig({ ...workspace, env, draft: { path: file.path, text } }).problems.find(
      (found) => !before.includes(found),
    );
    if (problem) throw new UserError(`${problem} Nothing was changed.`);
  }
  return text.endsWith("\n") ? text : `${text}\n`;
}
