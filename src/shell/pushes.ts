/** Spells out where a `git push` goes when its words leave that to the repository. */
import { join } from "node:path";
import { listDir, peekText, statOf } from "../lib/files.ts";
import { findUp, type GitDirs, gitConfig, gitDirs, gitState } from "../lib/git.ts";
import type { Call, Command } from "./call.ts";
import { listed } from "./dialects.ts";
import { resolveWord } from "./invocations.ts";

const FOLDER_OPTIONS = "-C --prefix --dir --cwd";
const MAX_GIT_COMMANDS = 100;

/** Where a command does its work: `git -C api` and `npm --prefix web` go elsewhere first. */
export function workingFolder({ cwd, parsed }: Command, userHome: string): string | undefined {
  const folders = parsed.operands.filter(({ after, isValue }) => isValue && listed(FOLDER_OPTIONS, after ?? ""));
  return folders.reduce((from, { word }) => resolveWord(word, { cwd: from, userHome }), cwd);
}

/** On main, `git push` and `git push origin HEAD` become `git push origin main`. It follows a switch within the line. */
export function spellOutPushes({ commands, userHome }: Call): void {
  const gits = commands.filter(({ program }) => program === "git").slice(0, MAX_GIT_COMMANDS);
  if (!gits.some(({ args }) => args.includes("push"))) return;
  const switchedTo = new Map<string, string>();
  for (const command of gits) {
    const { options, operands } = command.parsed;
    const has = (names: string): boolean => options.some((option) => listed(names, option));
    const positional = operands.filter(({ isValue }) => !isValue);
    const [verb, name, ...others] = positional.map(({ word }) => word);
    const folder = listed("push switch checkout", verb ?? "") ? workingFolder(command, userHome) : undefined;
    const root = folder && findUp(folder, (dir) => statOf(join(dir, ".git")) !== undefined);
    const dirs = root && gitDirs(root);
    if (!folder || !root || !dirs) continue;
    if (verb !== "push") {
      const restores = command.args.includes("--") || others.length > 0 || statOf(join(folder, name ?? ""));
      if (name && (verb === "switch" || has("-b -B") || !restores)) switchedTo.set(root, name);
      continue;
    }
    const branch = switchedTo.get(root) ?? gitState(root)?.branch;
    if (!branch) continue;
    for (const operand of positional.slice(2))
      if (operand.word === "HEAD" || operand.word === "@") operand.word = branch;
    if (others.length > 0 || has("--tags")) continue;
    const config = gitConfig(dirs);
    const remotes = [`branch.${branch}.pushremote`, "remote.pushdefault", `branch.${branch}.remote`];
    if (name === undefined) operands.push({ word: remotes.map((key) => config.get(key)).find(Boolean) ?? "origin" });
    const upstream = config.get("push.default") === "upstream" ? config.get(`branch.${branch}.merge`) : undefined;
    operands.push({ word: upstream?.replace("refs/heads/", "") ?? branch });
    if (!has("--all --branches --mirror")) continue;
    for (const word of localBranches(dirs)) operands.push({ word });
  }
}

function localBranches({ common }: GitDirs): string[] {
  const packed = (peekText(join(common, "packed-refs")) ?? "").matchAll(/ refs\/heads\/(\S+)/g);
  return [...listDir(join(common, "refs/heads")).map(({ name }) => name), ...[...packed].map(([, name = ""]) => name)];
}
