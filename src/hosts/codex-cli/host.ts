import { asString, type Json } from "../../lib/json.ts";
import type { Env, HookEvent, Reply } from "../../model/event.ts";
import { COMMON_EVENTS, type HookName } from "../../model/hooks.ts";
import type { Host } from "../../model/host.ts";
import { commonAnswer, commonEvent, commonReaders, type FieldReaders, toolIn } from "../shared/payload.ts";
import { typedText } from "./messages.ts";
import { instructionFiles } from "./paths.ts";
import { expectsServer, servedPayload } from "./served.ts";
import { toolCall } from "./tools.ts";
import { transcript } from "./transcript.ts";
import { profileLimit, workingWindow } from "./window.ts";

const COMMON = commonReaders(
  (payload) => toolIn(payload, toolCall),
  // The host tells a hook what a command printed, but not how it ended.
  (payload) => ({ output: asString(payload.tool_response) ?? "" }),
);

const READERS: FieldReaders = {
  ...COMMON,
  prompt(payload) {
    const sent = COMMON.prompt(payload).text;
    const text = typedText(sent);
    return { text, automatic: sent !== "" && text === "" };
  },
};

function decode(hook: HookName, payload: Json, env: Env): HookEvent | undefined {
  const model = asString(payload.model);
  const event = commonEvent(hook, payload, COMMON_EVENTS, READERS);
  if (!event || !model || event.subagent) return event;
  return { ...event, reported: { model, compactsAt: hook === "session-start" ? profileLimit(env) : undefined } };
}

/** One key that the event's schema lacks voids the whole output, a refusal included. */
function encode({ kind, hostEvent }: HookEvent, reply: Reply): string {
  if (kind === "session-end") return "";
  if (kind === "stop" && reply.refusal)
    return JSON.stringify({ decision: "block", reason: reply.refusal, systemMessage: reply.notice });
  const context = kind === "pre-compact" || kind === "stop" ? undefined : reply.context;
  const refusal = kind === "pre-tool" ? reply.refusal : undefined;
  return commonAnswer(hostEvent, { context, refusal, notice: reply.notice });
}

export const codexCli: Host = {
  name: "codex-cli",
  title: "Codex",
  markup: "angle",
  cap: 10_000,
  events: COMMON_EVENTS,
  traits: { todosOnlyInHooks: true, serverLacksVariables: true },
  transcript,
  decode,
  servedPayload,
  expectsServer,
  encode,
  window: workingWindow,
  instructionFiles,
  followsImports: false,
};
