import { join } from "node:path";
import type { Env } from "../../model/event.ts";
import type { Home } from "../home.ts";
import { projectDir } from "../subprojects.ts";
import { CONFIG_KEYS, type Config, type ConfigKey, KEYS, THRESHOLD_KEYS } from "./keys.ts";
import { overLastGood } from "./last-good.ts";
import { type Layer, type LayerFile, type Origin, readEnvLayer, readFileLayer } from "./layers.ts";

export interface LoadedConfig {
  config: Config;
  /** Only for keys that some layer sets. */
  origins: Partial<Record<ConfigKey, Origin>>;
  /** What was wrong and therefore left out, each with its file and remedy. */
  problems: string[];
  /** The user's own settings could not all be read, so nothing may be deleted. */
  unsure: boolean;
  /** The active project's folder, if one is named and exists. */
  projectDir: string | undefined;
}

export interface ConfigPlace {
  home: Home;
  root: string;
  env: Env;
  /** Content to assume for one file. */
  draft?: { path: string; text: string };
}

export function configFile(dir: string): string {
  return join(dir, ".tidemark", "config.toml");
}

/** Never throws: a broken layer is reported in `problems`, and the others hold. */
export function loadConfig({ home, root, env, draft }: ConfigPlace): LoadedConfig {
  const userFile = home.path("config");
  const read = (file: LayerFile): Layer => readFileLayer(file, draft?.path === file.path ? draft.text : undefined);
  const readDir = (layer: "root" | "project", dir: string): Layer[] => [
    read({ layer, path: join(dir, ".jerry", "config.toml"), foreign: true }),
    // In the user's home folder the root's file is the user's own.
    ...(configFile(dir) === userFile ? [] : [read({ layer, path: configFile(dir) })]),
  ];
  const variables = Object.keys(env).filter((name) => name.startsWith("TIDEMARK_") || name.startsWith("JERRY_"));
  const user = read({ layer: "user", path: userFile });
  const below = [user.unsure ? overLastGood(user, home) : user, ...readDir("root", root)];
  const above = [readEnvLayer(env, variables, "JERRY_"), readEnvLayer(env, variables, "TIDEMARK_")];
  const named = [...below, ...above].findLast((layer) => layer.values.has("project"))?.values.get("project");
  const active = named && projectDir(root, String(named.value));
  const { config, origins, problems } = merge([...below, ...(active ? readDir("project", active) : []), ...above]);
  return { config, origins, problems, unsure: [user, ...above].some(({ unsure }) => unsure), projectDir: active };
}

/** `layers` runs from the lowest to the highest. */
function merge(layers: Layer[]): Omit<LoadedConfig, "projectDir" | "unsure"> {
  const values: Record<string, unknown> = {};
  const origins: LoadedConfig["origins"] = {};
  for (const key of CONFIG_KEYS) values[key] = KEYS[key].default;
  for (const layer of layers) {
    for (const [key, { value, ...origin }] of layer.values) {
      values[key] = value;
      origins[key] = origin;
    }
  }
  const config = values as Config;
  const disorder = thresholdDisorder(config);
  const culprit = disorder && layers.findLast((layer) => disorder.some((key) => layer.values.has(key)));
  if (!disorder || !culprit) return { config, origins, problems: layers.flatMap((layer) => layer.problems) };

  const [lower, upper] = disorder;
  const source = (culprit.values.get(lower) ?? culprit.values.get(upper))?.source;
  culprit.problems.push(
    `${source}: thresholds out of order: ${lower} (${config[lower]}) must be below ${upper} (${config[upper]}). Change one of them.`,
  );
  for (const key of THRESHOLD_KEYS) culprit.values.delete(key);
  return merge(layers);
}

type ThresholdKey = (typeof THRESHOLD_KEYS)[number];

function thresholdDisorder(config: Config): [ThresholdKey, ThresholdKey] | undefined {
  for (const [index, lower] of THRESHOLD_KEYS.entries()) {
    const upper = THRESHOLD_KEYS[index + 1];
    if (upper && config[lower] >= config[upper]) return [lower, upper];
  }
  return undefined;
}
