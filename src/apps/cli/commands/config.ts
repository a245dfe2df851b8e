import { clip } from "../../../lib/text.ts";
import { requireKey, SCOPES, setConfig } from "../../../workspace/config/edit.ts";
import { CONFIG_KEYS, type ConfigKey, KEYS } from "../../../workspace/config/keys.ts";
import { fromText } from "../../../workspace/config/values.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import { action, group, JSON_FLAG } from "../command.ts";
import { paint, print, report, table, warn } from "../output.ts";
import { openRuntime } from "../runtime.ts";

const KEY = {
  key: { type: "positional", required: true, description: "Such as context_monitor.warning_threshold" },
} as const;

function shown({ config }: Workspace, key: ConfigKey): string {
  const value = config[key];
  if (value === null) return KEYS[key].type === "fraction" ? "off" : "auto";
  return typeof value === "string" ? value : JSON.stringify(value);
}

const show = action({
  description: "List every setting, with the layer that it comes from",
  args: JSON_FLAG,
  examples: ["tidemark config show"],
  run({ json }) {
    const { workspace } = openRuntime();
    const { config, origins, problems } = workspace;
    const entries = CONFIG_KEYS.map((key) => [
      key,
      { value: config[key], layer: "default", source: null, ...origins[key] },
    ]);
    report(json, Object.fromEntries(entries), () =>
      table(
        CONFIG_KEYS.map((key) => {
          const origin = origins[key];
          const layer = origin
            ? `${paint("cyan", origin.layer)} ${paint("dim", origin.source)}`
            : paint("dim", "default");
          return [key, clip(shown(workspace, key).replaceAll("\n", " "), 40), layer];
        }),
      ),
    );
    return problems.length > 0 ? 1 : 0;
  },
});

const get = action({
  description: "Print one setting's value",
  args: { ...KEY, ...JSON_FLAG },
  examples: ["tidemark config get context_monitor.warning_threshold"],
  run({ key: name, json }) {
    const key = requireKey(name);
    const { workspace } = openRuntime();
    print(json ? JSON.stringify(workspace.config[key]) : shown(workspace, key));
  },
});

const set = action({
  description: "Change one setting, keeping the file's comments",
  args: {
    ...KEY,
    value: {
      type: "positional",
      required: true,
      description: 'A list is "a,b"; "auto" or "off" returns to a default of that name',
    },
    scope: { type: "enum", options: [...SCOPES], default: "user", description: "The layer to write" },
    ...JSON_FLAG,
  },
  examples: [
    "tidemark config set context_monitor.warning_threshold 0.75 --scope root",
    "tidemark config set quality.enabled false",
  ],
  run({ key: name, value, scope, json }) {
    const key = requireKey(name);
    const file = setConfig(openRuntime({ quiet: true }).workspace, scope, { [key]: fromText(key, value) });
    const { config, origins } = openRuntime().workspace;
    const source = origins[key]?.source;
    if (source !== file) warn(`${source} outranks this layer, so ${key} is still ${JSON.stringify(config[key])} here.`);
    report(json, { key, value: config[key], file }, () => [`Set ${key} to ${value} in ${file}.`]);
  },
});

export const config = group("Show and change settings", { show, get, set });
