/** What an agent waits for, worked out from the wiring that `install-hooks` has written. */

import { installerFor } from "../src/hosts/installers.ts";
import type { SyntheticHost } from "../src/hosts/synthetic.ts";
import type { Json } from "../src/lib/json.ts";
import type { HookName } from "../src/model/hooks.ts";
import { type CallKind, nextCall, type Writer } from "./agents.ts";
import type { Row } from "./measure.ts";
import { nextPrompt, PROMPT_ANSWER, SILENT, turnEnd } from "./rows.ts";
import type { State } from "./state.ts";

/** Of 100 tool calls in real sessions. They come in 87 replies. */
export const MIX: Record<CallKind, number> = { shell: 39, edit: 25, read: 20, other: 16 };
export const CALL_KINDS = Object.keys(MIX) as CallKind[];
const REPLIES = 87;

const PER_CALL = "**Wait per tool call**";
const PER_PROMPT = "**Wait per prompt**";
const LIMITS: Partial<Record<SyntheticHost, number>> = { "claude-code": 1.3 };

/** The agents that also run a hook before each request to the model. */
const PER_REPLY: Partial<Record<SyntheticHost, [HookName, Json]>> = {
  "qwen-code": ["prompt", { prompt: "", submitted_prompt: undefined }],
  opencode: ["post-tool", { hook_event_name: "experimental.chat.messages.transform" }],
};

export function waitRows(state: State, host: SyntheticHost): Row[] {
  const { cwd, env } = state;
  const writer = state.current.get(host) as Writer;
  const wired = installerFor(host).wired({ scope: "user", root: cwd, env });
  function rows(label: string, hook: HookName, share: number, prepare: Row["prepare"], tool = ""): Row[] {
    // A hook's first event is the usual one: the others are for a subagent or a failure.
    const { argv, matcher = "", served } = wired.find((each) => each.hook === hook) ?? {};
    if (!argv) throw new Error(`${host}: the ${hook} hook is not wired`);
    const expects = hook === "prompt" && label === PER_PROMPT ? PROMPT_ANSWER : SILENT;
    const limit = label === PER_CALL ? LIMITS[host] : undefined;
    return new RegExp(matcher).test(tool)
      ? [{ label, host, share, argv, served, cwd, env, prepare, expects, limit }]
      : [];
  }
  const aroundCalls = CALL_KINDS.flatMap((kind) => {
    const { tool_name, toolName } = nextCall(writer, host, kind);
    return (["pre-tool", "post-tool"] as const).flatMap((hook) => {
      const prepare = (): Json => writer.payload(hook, nextCall(writer, host, kind));
      return rows(PER_CALL, hook, MIX[kind] / 100, prepare, String(tool_name ?? toolName));
    });
  });
  const [replyHook, fields] = PER_REPLY[host] ?? [];
  return [
    ...aroundCalls,
    ...(replyHook ? rows(PER_CALL, replyHook, REPLIES / 100, () => writer.payload(replyHook, fields), "bash") : []),
    ...rows(PER_PROMPT, "prompt", 1, () => nextPrompt(writer)),
    ...rows(PER_PROMPT, "stop", 1, () => turnEnd(state, host)),
  ];
}
