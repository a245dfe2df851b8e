import type { ArgDef } from "citty";
import type { Action, Command } from "./command.ts";
import { paint, table } from "./output.ts";

/** `--no-open` for a flag that is on by default. */
export function flagName(name: string, definition: ArgDef): string {
  return definition.type === "boolean" && definition.default === true ? `--no-${name}` : `--${name}`;
}

export function describeArg([name, definition]: [string, ArgDef]): [name: string, meaning: string] {
  if (definition.type === "positional") return [name.toUpperCase(), definition.description ?? ""];
  const value = definition.type === "boolean" ? "" : ` ${definition.valueHint ?? name.toUpperCase()}`;
  const choices = definition.type === "enum" ? `: ${definition.options?.join(", ")}` : "";
  const fallback = typeof definition.default === "string" ? ` (default ${definition.default})` : "";
  return [flagName(name, definition) + value, `${definition.description ?? ""}${choices}${fallback}`];
}

export function usageOf({ args = {} }: Action, path: string[]): string {
  const positionals = Object.entries(args)
    .filter(([, { type }]) => type === "positional")
    .map(([name, { required }]) => (required === false ? `[${name.toUpperCase()}]` : name.toUpperCase()));
  return [...path, ...positionals].join(" ");
}

function part(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", paint("bold", title), ...lines] : [];
}

export async function helpFor(command: Command, path: string[]): Promise<string[]> {
  const examples = part(
    "Examples",
    (command.examples ?? []).map((example) => `  ${example}`),
  );
  if ("commands" in command) {
    const rows = await Promise.all(
      Object.entries(command.commands).map(async ([name, load]) => [paint("cyan", name), (await load()).description]),
    );
    const usage = [`  ${path.join(" ")} COMMAND [--help]`];
    return [command.description, ...part("Usage", usage), ...part("Commands", table(rows, "  ")), ...examples];
  }
  const options = Object.entries(command.args ?? {})
    .map(describeArg)
    .map(([name, meaning]) => [paint("cyan", name), meaning]);
  const usage = [`  ${usageOf(command, path)} [OPTIONS]`];
  return [command.description, ...part("Usage", usage), ...part("Options", table(options, "  ")), ...examples];
}
