/** Which of a call's writes make a required check due again. */
import { join } from "node:path";
import { pathWithin, peekText, statOf } from "../../lib/files.ts";
import { matchesGlob } from "../../lib/glob.ts";
import type { Call } from "../../shell/call.ts";
import { resolveWord } from "../../shell/invocations.ts";
import { isReadOnly } from "../../shell/read-only.ts";
import type { Write } from "../../shell/writes.ts";
import type { GuardDraft } from "./guard.ts";
import { caughtPath } from "./paths.ts";

const MAX_IGNORE_BYTES = 32 * 1024;
const MAX_NAMED_FILES = 100;
const NO_WORK = [".git", "*.log"];

/** The file, as seen from `root`, if this write counts as an edit. */
export function editedFile(
  { when = [], except }: GuardDraft,
  write: Write,
  root: string,
  userHome: string,
): string | undefined {
  if (write.keepsContent) return undefined;
  for (const glob of when.length > 0 ? when : ["**"]) {
    const path = caughtPath(glob, except, write, { roots: [root], userHome });
    const file = path && pathWithin(root, path);
    if (file && (when.length > 0 || !isIgnored(root, file))) return file;
  }
  return undefined;
}

/** By the .gitignore files on the way to it. The last line that matches decides. */
function isIgnored(root: string, file: string): boolean {
  if (NO_WORK.some((glob) => matchesGlob(glob, file))) return true;
  const names = file.split("/");
  const verdicts = names.flatMap((_, depth) => {
    const rules = peekText(join(root, ...names.slice(0, depth), ".gitignore"), MAX_IGNORE_BYTES) ?? "";
    const inner = names.slice(depth).join("/");
    const lines = rules.split("\n").map((line) => line.trim());
    return lines.filter((line) => line !== "" && line[0] !== "#" && matchesGlob(line.replace(/^!/, ""), inner));
  });
  return verdicts.at(-1)?.startsWith("!") === false;
}

/** A script can write anything, so the files that a command merely names are asked whether they have changed. */
export function changedFilesNamedIn(call: Call, since: number): Write[] {
  if (call.commands.length === 0 || isReadOnly(call)) return [];
  const paths = new Set<string>();
  for (const { args, input = "", cwd } of call.commands) {
    for (const name of `${args.join(" ")} ${input}`.match(/[\w@./~-]+/g) ?? []) {
      const path =
        /\w\.[a-z]\w*$/i.test(name.slice(-20)) &&
        paths.size < MAX_NAMED_FILES &&
        resolveWord(name, { cwd, userHome: call.userHome });
      if (path) paths.add(path);
    }
  }
  const hasChanged = (path: string): boolean => {
    const stats = statOf(path);
    return stats?.isFile() === true && stats.mtimeMs > since && stats.mtimeMs < Date.now() + 1;
  };
  return [...paths].filter(hasChanged).map((path) => ({ path, removes: false }));
}
