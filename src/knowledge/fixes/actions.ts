/** What a command or an edit does, as far as it matters for telling a fix from ordinary work. */
import { type Infer, oneOf, record, text } from "../../lib/shape.ts";
import type { Call, Command } from "../../shell/call.ts";
import { checksOf, typed } from "../../shell/checks.ts";
import { listed } from "../../shell/dialects.ts";
import { onlyReads } from "../../shell/read-only.ts";

const CODE_FILE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kts?|swift|c|cc|cpp|h|hpp|cs|php|exs?|scala|dart|lua|zig|vue|svelte|astro|s?css|html|sql|sh|snap)$/;
const SETTINGS_FILE =
  /(?:^|[\\/])(?:\.[\w.-]+|[\w.-]*config\.\w+|[\w.-]+\.(?:toml|ya?ml|ini|cfg|conf|properties|gradle)|package\.json|go\.mod|pom\.xml|requirements[\w-]*\.txt|(?:Make|Docker|Gem|just)file)$/;
const NO_EFFECT_FILE = /\.(?:mdx?|rst|log)$|^\/dev\//;

/** Installs, generates, migrates, starts or clears something. */
const PREPARES =
  /^(?:\S+ ){1,4}(?:i|ci|install|add|get|sync|tidy|download|restore|rebuild|bootstrap|setup|gen|generate|codegen|migrate|db:\w+|up|start|clean|venv|activate|use)(?: |$)|^(?:yarn|bundle)$|^(?:chmod|kill|pkill|export|source|\.|mkdir|createdb|corepack) |^cp \S*\.env|^rm .*(?:node_modules|cache|\.lock\b|\bdist\b|\.next)/;
const GIT_CHANGES_CODE = "checkout switch restore stash merge rebase pull reset revert cherry-pick apply";
const GIT_ROUTINE = "add commit push tag";
/** They report, wait or publish, and leave the checkout as it is. */
const BYSTANDERS = "gh curl wget open tee wait tidemark";

/** `edit` changes the code, `settings` a file of settings, and `build` is a check that also leaves files behind. */
export const ACTION = record({ text, kind: oneOf(["prepare", "build", "format", "git", "other", "settings", "edit"]) });
export type Action = Infer<typeof ACTION>;

/** The commands that do something, without their launchers' copies. */
export function workOf({ commands }: Call): Command[] {
  const acts = (command: Command): boolean =>
    !onlyReads(command) || command.writes.length > 0 || (command.program === "export" && command.args.length > 0);
  return commands.filter((command, at) => acts(command) && commands[at + 1]?.source !== command.source);
}

export function textOf({ source }: Command): string {
  return (
    typed(source.words) + source.writes.map((target) => (/^\/dev\/|^&/.test(target) ? "" : ` > ${target}`)).join("")
  );
}

export function editAction(path: string): Action | undefined {
  if (NO_EFFECT_FILE.test(path)) return undefined;
  const name = path.split(/[\\/]/).at(-1);
  return { text: `edited ${name}`, kind: SETTINGS_FILE.test(path) ? "settings" : "edit" };
}

function gitAction(text: string, verb: string): Action | undefined {
  if (listed(GIT_ROUTINE, verb)) return undefined;
  return { text, kind: listed("submodule lfs", verb) ? "prepare" : listed(GIT_CHANGES_CODE, verb) ? "edit" : "git" };
}

/** Undefined for a command that cannot have mended anything, such as a test run. */
export function commandAction(call: Call, command: Command): Action | undefined {
  const { program, args, writes, source } = command;
  const text = textOf(command);
  const check = checksOf(call).find((each) => each.command.source === source);
  if (/(?:fmt|\bformat)\b(?!.*check)|--(?:write|fix)\b/.test(text) && program !== "git")
    return { text, kind: "format" };
  if (check) return /build|compile|^make$/.test(check.kind) ? { text, kind: "build" } : undefined;
  // A script on the command line, or in a here-document, is how an agent edits code without its edit tool.
  const isScript = source.input !== undefined || args.some((word) => word.includes("\n")) || /patch$/.test(program);
  const editsInPlace = listed("sed perl awk", program) && !writes.some(({ path }) => SETTINGS_FILE.test(path));
  if (isScript || editsInPlace || (program !== "chmod" && writes.some(({ path }) => CODE_FILE.test(path))))
    return { text, kind: "edit" };
  if (program === "git") return gitAction(text, args[0] ?? "");
  if (listed(BYSTANDERS, program) || args.includes("--help")) return undefined;
  return { text, kind: PREPARES.test(text) ? "prepare" : "other" };
}
