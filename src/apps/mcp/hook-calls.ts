import { spawnSync } from "node:child_process";
import type { Transport } from "@modelcontextprotocol/server";
import { DEFAULT_HOST, hostNamed } from "../../hosts/registry.ts";
import { HOOK_TIMEOUT } from "../../hosts/shared/installer.ts";
import { HOOK_TOOL, servedPayload } from "../../hosts/shared/served.ts";
import { messageOf } from "../../lib/errors.ts";
import { statOf } from "../../lib/files.ts";
import { asObject, type Json } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import { runEvent } from "../../runner/pipelines.ts";
import type { HookResult } from "../../runner/run-hook.ts";
import { parseBoolean } from "../../workspace/config/values.ts";
import { homeFor } from "../../workspace/home.ts";
import { writeLog } from "../../workspace/log.ts";

type Answer = Pick<HookResult, "output"> & Partial<HookResult>;

async function runHook(payload: Json, env: Env): Promise<Answer | undefined> {
  const host = hostNamed(DEFAULT_HOST);
  const event = host.decode("post-tool", payload, env);
  if (!event) throw new Error('not an event that this hook serves. Run "tidemark install-hooks" to repair the wiring.');
  return host.ignores?.(event, env) ? undefined : runEvent({ host, event: { ...event, served: true }, env });
}

async function runInstalledHook(payload: Json, env: Env): Promise<Answer> {
  const options = { input: JSON.stringify(payload), env, timeout: HOOK_TIMEOUT * 1000, windowsHide: true };
  return { output: spawnSync(process.execPath, ["hook", "post-tool"], options).stdout?.toString() ?? "" };
}

/** Answers the hook's calls ahead of the library, which would list the tool. As in a hook process, a failure is only logged. */
export function answerHookCalls(transport: Transport, serverEnv: Env): void {
  // Here it could only be that of another agent, which started this one.
  const env = { ...serverEnv, CLAUDE_PID: undefined };
  const isOff = parseBoolean(serverEnv.TIDEMARK_DISABLE);
  const builtAt = statOf(process.execPath)?.mtimeMs;
  const log = (error: unknown): undefined => void writeLog(homeFor(env), "mcp/post-tool", messageOf(error));
  async function answer(id: unknown, input: Json): Promise<void> {
    // After an upgrade the other hooks are of the new version, whose files this one might misread.
    const run = statOf(process.execPath)?.mtimeMs === builtAt ? runHook : runInstalledHook;
    const outcome = isOff ? undefined : await run(servedPayload(input), env).catch(log);
    const result = { resultType: "complete", content: [{ type: "text", text: outcome?.output ?? "" }] };
    process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, result })}\n`);
    outcome?.confirm?.();
  }
  const passOn = transport.onmessage;
  transport.onmessage = (message, extra) => {
    const { id, method, params } = asObject(message);
    const { name, arguments: input } = asObject(params);
    if (method === "tools/call" && name === HOOK_TOOL) answer(id, asObject(input)).catch(log);
    else passOn?.(message, extra);
  };
}
