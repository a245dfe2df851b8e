/** Prints the table of keys in docs/configuration.md. A test holds the page to it. */
import { KEYS, type KeySpec } from "../src/workspace/config/keys.ts";

function shownDefault({ default: value, type }: KeySpec): string {
  if (value === null) return type === "passage" ? "built in" : type === "fraction" ? "off" : "detected";
  const values = [value].flat().filter((each) => each !== "");
  return values.length === 0 ? "none" : values.map((each) => `\`${each}\``).join(", ");
}

export function configRows(): string[][] {
  return Object.entries<KeySpec>(KEYS).map(([key, spec]) => [
    `\`${key}\``,
    shownDefault(spec),
    spec.help + (spec.personal ? " Personal." : ""),
  ]);
}

if (import.meta.main) {
  const rows = [["Key", "Default", "Meaning"], ["---", "---", "---"], ...configRows()];
  console.log(rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n"));
}
