import { spawnSync } from "node:child_process";
import type { Transport } from "@modelcontextprotocol/server";
import { DEFAULT_HOST, hostNamed } from "../../hosts/registry.ts";
import { HOOK_TIMEOUT } from "../../hosts/shared/installer.ts";
import { HOOK_TOOL } from "../../hosts/shared/served.ts";
import { messageOf } from "../../lib/errors.ts";
import { statOf } from "../../lib/files.ts";
import { asObject, asString, type Json } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import type { Host } from "../../model/host.ts";
import { runEvent } from "../../runner/pipelines.ts";
import type { HookResult } from "../../runner/run-hook.ts";
import { servedEnv } from "../../runner/traits.ts";
import { parseBoolean } from "../../workspace/config/values.ts";
import { homeFor } from "../../workspace/home.ts";
import { writeLog } from "../../workspace/log.ts";

type Answer = Pick<HookResult, "output"> & Partial<HookResult>;

async function runHook(host: Host, payload: Json, env: Env): Promise<Answer | undefined> {
  const event = host.decode("post-tool", payload, env);
  if (!event) throw new Error('not an event that this hook serves. Run "tidemark install-hooks" to repair the wiring.');
  if (host.ignores?.(event, env)) return undefined;
  return runEvent({ host, event: { ...event, served: true }, env: servedEnv(host, event, env) });
}

async function runInstalledHook({ name }: Host, payload: Json, env: Env): Promise<Answer> {
  const options = { input: JSON.stringify(payload), env, timeout: HOOK_TIMEOUT * 1000, windowsHide: true };
  return {
    output: spawnSync(process.execPath, ["hook", "post-tool", "--host", name], options).stdout?.toString() ?? "",
  };
}

/** Answers the hook's calls ahead of the library, which would list the tool. As in a hook process, a failure is only logged. */
export function answerHookCalls(transport: Transport, serverEnv: Env): void {
  // Here it could only be that of another agent, which started this one.
  const env = { ...serverEnv, CLAUDE_PID: undefined };
  const isOff = parseBoolean(serverEnv.TIDEMARK_DISABLE);
  const builtAt = statOf(process.execPath)?.mtimeMs;
  const log = (error: unknown): undefined => void writeLog(homeFor(env), "mcp/post-tool", messageOf(error));
  async function outcomeOf(input: Json, meta: Json): Promise<Answer | undefined> {
    const host = hostNamed(asString(input.host) ?? DEFAULT_HOST);
    // After an upgrade the other hooks are of the new version, whose files this one might misread.
    const run = statOf(process.execPath)?.mtimeMs === builtAt ? runHook : runInstalledHook;
    return run(host, host.servedPayload?.(input, meta) ?? input, env);
  }
  async function answer(id: unknown, input: Json, meta: Json): Promise<void> {
    const outcome = isOff ? undefined : await outcomeOf(input, meta).catch(log);
    const result = { resultType: "complete", content: [{ type: "text", text: outcome?.output ?? "" }] };
    process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, result })}\n`);
    outcome?.confirm?.();
  }
  const passOn = transport.onmessage;
  transport.onmessage = (message, extra) => {
    const { id, method, params } = asObject(message);
    const { name, arguments: input, _meta } = asObject(params);
    if (method === "tools/call" && name === HOOK_TOOL) answer(id, asObject(input), asObject(_meta)).catch(log);
    else passOn?.(message, extra);
  };
}
