/** Writes the parts of the manual that come from the code: the commands and the config keys. A test holds the pages to it. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "../src/apps/cli/command.ts";
import { describeArg, usageOf } from "../src/apps/cli/help.ts";
import { ROOT } from "../src/apps/cli/root.ts";
import { KEYS, type KeySpec } from "../src/workspace/config/keys.ts";

function shownDefault({ default: value, type }: KeySpec): string {
  if (value === null) return type === "passage" ? "built in" : type === "fraction" ? "off" : "detected";
  const values = [value].flat().filter((each) => each !== "");
  return values.length === 0 ? "none" : values.map((each) => `\`${each}\``).join(", ");
}

/** Padded, as Biome formats it. */
function table(heads: string[], rows: string[][]): string {
  const widths = heads.map((head, column) => Math.max(head.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`;
  return [heads, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

function keysTable(): string {
  const rows = Object.entries<KeySpec>(KEYS).map(([key, spec]) => [
    `\`${key}\``,
    shownDefault(spec),
    spec.help + (spec.personal ? " Personal." : ""),
  ]);
  return table(["Key", "Default", "Meaning"], rows);
}

async function commandSections(command: Command, path: string[]): Promise<string[]> {
  if ("commands" in command) {
    const below = Object.entries(command.commands).map(async ([name, load]) =>
      commandSections(await load(), [...path, name]),
    );
    return (await Promise.all(below)).flat();
  }
  const options = Object.entries(command.args ?? {}).map(describeArg);
  const list = options.map(([name, meaning]) => `- \`${name}\`: ${meaning}`).join("\n");
  return [`## ${usageOf(command, path.slice(1))}`, `${command.description}.`, list].filter(Boolean);
}

const DOCS = join(import.meta.dir, "..", "docs");

/** Each page's path, and the text that it should have. */
export async function generatedPages(): Promise<[path: string, text: string][]> {
  const configuration = join(DOCS, "configuration.md");
  const commands = [
    "# Commands",
    "Each follows `tidemark`, and `--help` after it also shows examples. `bun scripts/reference.ts` writes this page.",
    ...(await commandSections(ROOT, ["tidemark"])),
  ];
  return [
    [configuration, readFileSync(configuration, "utf8").replace(/^\| Key .*(?:\n\|.*)*/m, keysTable)],
    [join(DOCS, "commands.md"), `${commands.join("\n\n")}\n`],
  ];
}

if (import.meta.main) for (const [path, text] of await generatedPages()) writeFileSync(path, text);
