/** The public surface, one name a line. Run this file to add new names to surface.txt; it removes none. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PARTS } from "../../scripts/build.ts";
import { flagName } from "../../src/apps/cli/help.ts";
import { ROOT as COMMANDS } from "../../src/apps/cli/root.ts";
import { TOOLS } from "../../src/apps/mcp/tools.ts";
import { ROUTES } from "../../src/apps/web/routes.ts";
import { binaryName } from "../../src/ops/install/binaries.ts";
import { CONFIG_KEYS, KEYS } from "../../src/workspace/config/keys.ts";
import { ROOT } from "../support/sandbox.ts";

const RECORD = join(import.meta.dir, "surface.txt");

/** Read from the text, since types leave no trace at run time. */
function exportNames() {
  const lists = [...readFileSync(join(ROOT, "mod.ts"), "utf8").matchAll(/^export (?:type )?\{([^}]*)\}/gm)];
  return lists.flatMap(([, list]) => list.split(",").flatMap((entry) => /\w+$/.exec(entry.trim())?.[0] ?? []));
}

async function commandLines(command, path) {
  const below = Object.entries(command.commands ?? {}).map(async ([word, load]) =>
    commandLines(await load(), `${path} ${word}`),
  );
  const args = Object.entries(command.args ?? {}).flatMap(([name, arg]) => {
    if (arg.type === "positional") return `argument ${path} ${name.toUpperCase()}`;
    const flag = `flag ${path} ${flagName(name, arg)}`;
    return [flag, ...(arg.options ?? []).map((option) => `${flag}=${option}`)];
  });
  return [`command ${path}`, ...args, ...(await Promise.all(below)).flat()];
}

export async function currentSurface() {
  const tools = Object.entries(TOOLS).flatMap(([name, { input }]) => [
    `tool ${name}`,
    ...Object.entries(input.shape).flatMap(([field, schema]) => [
      `tool ${name} ${field}`,
      // A field that becomes required breaks callers too.
      ...(schema.safeParse(undefined).success ? [`tool ${name} ${field} is optional`] : []),
    ]),
  ]);
  return [
    ...PARTS.map((part) => `binary ${binaryName(part === "cli" ? undefined : part, "linux")}`),
    ...exportNames().map((name) => `export ${name}`),
    ...(await commandLines(COMMANDS, "tidemark")),
    ...CONFIG_KEYS.map((key) => `config ${key} (${KEYS[key].type})`),
    ...ROUTES.map(({ method, path }) => `route ${method} ${path}`),
    ...tools,
  ];
}

export function recordedSurface() {
  return readFileSync(RECORD, "utf8").split(/\r?\n/).filter(Boolean);
}

if (import.meta.main) {
  const all = new Set([...recordedSurface(), ...(await currentSurface())]);
  writeFileSync(RECORD, `${[...all].sort().join("\n")}\n`);
}
