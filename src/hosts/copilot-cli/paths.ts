import { join } from "node:path";
import type { Env } from "../../model/event.ts";
import { userHome } from "../../workspace/home.ts";

export const TRANSCRIPT_NAME = "events.jsonl";

export function configDir(env: Env): string {
  return env.COPILOT_HOME || join(userHome(env), ".copilot");
}

/** It has a folder for each session. */
export function sessionsDir(env: Env): string {
  return join(configDir(env), "session-state");
}

/** From the weakest to the strongest. */
export function settingsFiles(env: Env, root: string): [user: string, shared: string, local: string] {
  const project = join(root, ".github", "copilot");
  return [join(configDir(env), "settings.json"), join(project, "settings.json"), join(project, "settings.local.json")];
}

export function instructionFiles(root: string, env: Env): string[] {
  return [
    ...["AGENTS.md", "CLAUDE.md", "GEMINI.md", join(".github", "copilot-instructions.md")].map((name) =>
      join(root, name),
    ),
    join(configDir(env), "copilot-instructions.md"),
  ];
}
