/** The post-tool payload as the input of a call to the server. */
import { join } from "node:path";
import { peekText } from "../../lib/files.ts";
import { mainWorktree } from "../../lib/git.ts";
import type { Json } from "../../lib/json.ts";
import type { Env, HookEvent } from "../../model/event.ts";
import { HOOK_TOOL, placeholders } from "../shared/served.ts";
import { configDir } from "./paths.ts";

/** Only fields that every payload has: a placeholder for a missing one fails the hook. */
const FIELDS = ["session_id", "transcript_path", "cwd", "model", "tool_name", "tool_input", "tool_response"];

export function inputTemplate(): Json {
  return { host: "codex-cli", ...placeholders(FIELDS) };
}

/** A subagent is a thread of its own within its parent's session. */
export function servedPayload(input: Json, { threadId }: Json): Json {
  return threadId === input.session_id ? input : { ...input, agent_id: threadId };
}

export function expectsServer(_event: HookEvent, env: Env, root: string): boolean {
  const folders = [configDir(env), join(mainWorktree(root), ".codex")];
  return folders.some((folder) => peekText(join(folder, "hooks.json"))?.includes(HOOK_TOOL));
}
