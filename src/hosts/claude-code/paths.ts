import { join } from "node:path";
import { canonicalPath, statOf } from "../../lib/files.ts";
import { findUp, gitDirs } from "../../lib/git.ts";
import type { Env } from "../../model/event.ts";
import { userHome } from "../../workspace/home.ts";

export function configDir(env: Env): string {
  return env.CLAUDE_CONFIG_DIR || join(userHome(env), ".claude");
}

export function stateFile(env: Env): string {
  return join(env.CLAUDE_CONFIG_DIR || userHome(env), ".claude.json");
}

/** An administrator's, which outrank all others. */
export function managedSettings(): string {
  if (process.platform === "win32") return "C:\\Program Files\\ClaudeCode\\managed-settings.json";
  return `${process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code"}/managed-settings.json`;
}

export function instructionFiles(root: string, env: Env): string[] {
  const own = ["CLAUDE.md", join(".claude", "CLAUDE.md"), "CLAUDE.local.md"];
  return [...own.map((name) => join(root, name)), join(configDir(env), "CLAUDE.md")];
}

/**
 * The other worktree of the same repository that the session has moved to, if it has. The host's project folder stays
 * put, and its `cwd` also follows the shell into submodules and other repositories, which are no move.
 */
export function enteredWorktree(started: string, cwd: string): string | undefined {
  if (cwd === started) return undefined;
  const [before, now] = [started, cwd].map((dir) => findUp(dir, (each) => statOf(join(each, ".git")) !== undefined));
  if (!before || !now || before === now) return undefined;
  const [one, other] = [gitDirs(before), gitDirs(now)];
  return one && other && canonicalPath(one.common) === canonicalPath(other.common) ? now : undefined;
}

/** From the weakest to the strongest. */
export function settingsFiles(env: Env, root: string): [user: string, shared: string, local: string] {
  const project = join(root, ".claude");
  return [join(configDir(env), "settings.json"), join(project, "settings.json"), join(project, "settings.local.json")];
}
