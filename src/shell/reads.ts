/** The files that a command line prints or opens, as far as its words tell. */
import type { Call, Command } from "./call.ts";
import { listed } from "./dialects.ts";
import { inlineScriptOf } from "./inline-scripts.ts";
import { resolveWord } from "./invocations.ts";

const PRINTERS = "cat head tail nl bat less more tac get-content gc";
/** Their first operand is a script, unless an option gave it. */
const FILTERS = "sed awk gawk jq yq";

/** Absolute. Patterns such as `*.ts` and names held in variables are left out. */
export function readsOf({ commands, userHome }: Call): string[] {
  return commands.flatMap((command) =>
    (inlineScriptOf(command)?.files ?? namedFiles(command)).flatMap(
      (word) => resolveWord(word, { cwd: command.cwd, userHome }) ?? [],
    ),
  );
}

function namedFiles({ program, parsed: { options, operands } }: Command): string[] {
  const filters = listed(FILTERS, program);
  if (filters ? options.includes("--in-place") : !listed(PRINTERS, program.toLowerCase())) return [];
  const words = operands.flatMap(({ word, isValue }) => (isValue ? [] : word));
  const scriptComesFirst = filters && !options.includes("--expression") && !options.includes("--file");
  return words.slice(scriptComesFirst ? 1 : 0).filter((word) => looksLikeFile(word) && !/[*?{}|=\n]|\$\(/.test(word));
}

/** As against a folder, a device or an option's value: it has an extension, or a name such as `Makefile` or `LICENSE`. */
export function looksLikeFile(path: string): boolean {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  return /\.\d?[A-Za-z]\w*$|file$|^[A-Z]{5,}$/.test(name) && !/^\.(?:git|github|claude|codex|vscode|venv)$/.test(name);
}
