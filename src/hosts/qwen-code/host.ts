import { statOf } from "../../lib/files.ts";
import { asArray, asObject, asString, type Json } from "../../lib/json.ts";
import type { Env, HookEvent, Reply } from "../../model/event.ts";
import type { HookName, HostEvents } from "../../model/hooks.ts";
import type { Host } from "../../model/host.ts";
import type { ToolOutcome } from "../../model/tool.ts";
import { parentCommand } from "../shared/parent.ts";
import { commonAnswer, commonEvent, commonReaders, type FieldReaders, textOf, toolIn } from "../shared/payload.ts";
import { differsFromTyped } from "../shared/typed-log.ts";
import { instructionFiles, terminalMark, typedLog } from "./paths.ts";
import { shellOutcome, toolCall } from "./tools.ts";
import { isCallOfUpkeep, transcript } from "./transcript.ts";
import { ownText } from "./user-text.ts";
import { workingWindow } from "./window.ts";

/** SubagentStart is left out: the built-in subagents never read what it adds. */
export const EVENTS: HostEvents = {
  "session-start": ["SessionStart"],
  prompt: ["UserPromptSubmit"],
  "pre-tool": ["PreToolUse"],
  "post-tool": ["PostToolUse", "PostToolUseFailure"],
  stop: ["Stop"],
  "pre-compact": ["PreCompact"],
  "session-end": ["SessionEnd"],
};

function outcomeOf(payload: Json): ToolOutcome {
  const report = textOf(payload.error ?? asObject(payload.tool_response).llmContent);
  const ran: ToolOutcome = toolIn(payload, toolCall).kind === "shell" ? shellOutcome(report) : { output: "" };
  return { ...ran, failed: payload.hook_event_name === "PostToolUseFailure" || Boolean(ran.exitCode) };
}

const COMMON = commonReaders((payload) => toolIn(payload, toolCall), outcomeOf);

const READERS: FieldReaders = {
  ...COMMON,
  prompt: (payload) => ({
    text: ownText(COMMON.prompt(payload).text, asString(payload.submitted_prompt)),
    automatic: payload.submitted_prompt === undefined,
  }),
  stop: (payload) => ({
    ...COMMON.stop(payload),
    waiting: asArray(payload.background_tasks).some((task) => asObject(task).status === "running"),
  }),
};

/**
 * The prompt event also comes with tools' results and with a stop hook's reason. The host vouches for most of what a
 * person types, but not in Vim mode, nor for a prompt recalled from the history. Its log tells for those.
 */
function isHostMade({ text, transcriptPath, sessionId, cwd }: HookEvent<"prompt">): boolean {
  if (text === "" || text.startsWith("<guard>")) return true;
  return transcriptPath !== undefined && differsFromTyped(typedLog(transcriptPath, cwd), sessionId, text);
}

/** With neither the terminal UI nor an editor, a script runs the host. Undefined where its command line cannot be seen. */
function isScripted({ transcriptPath }: HookEvent, env: Env): boolean | undefined {
  if (!transcriptPath || !env.QWEN_CODE_SESSION_ID) return undefined;
  if (statOf(terminalMark(transcriptPath))) return false;
  const words = parentCommand();
  return words.length === 0 ? undefined : !words.some((word) => /^--(?:experimental-)?acp$/.test(word));
}

/** The host's background agents have no `agent_id`, and would be told what is meant for the conversation. */
function isBackgroundCall({ transcriptPath }: HookEvent, payload: Json): boolean {
  const [id, tool] = [asString(payload.tool_call_id), asString(payload.tool_name)];
  return Boolean(transcriptPath && id && tool && isCallOfUpkeep(transcriptPath, id, tool));
}

function ignores(event: HookEvent): boolean {
  // It can come before the chat has the last replies, whose fill would then pass for the new one. The chat tells too.
  if (event.kind === "session-start") return event.source === "compact";
  // Tools' results come as a prompt with no text.
  return event.kind === "prompt" && event.automatic && event.text === "";
}

function decode(hook: HookName, payload: Json, env: Env): HookEvent | undefined {
  const event = commonEvent(hook, payload, EVENTS, READERS);
  if (event?.kind === "post-tool") event.subagent ||= isBackgroundCall(event, payload);
  if (event?.kind !== "prompt") return event;
  event.automatic &&= isHostMade(event);
  if (!event.automatic) event.scripted = isScripted(event, env);
  return event;
}

function encode({ kind, hostEvent }: HookEvent, reply: Reply): string {
  const { refusal, notice, summaryInstructions } = reply;
  if (kind === "pre-compact") return commonAnswer(hostEvent, { context: summaryInstructions });
  if (kind === "stop" && refusal) return JSON.stringify({ decision: "block", reason: refusal, systemMessage: notice });
  return commonAnswer(hostEvent, reply);
}

export const qwenCode: Host = {
  name: "qwen-code",
  title: "Qwen Code",
  markup: "square",
  cap: 10_000,
  events: EVENTS,
  traits: {
    // The start hook's text goes into the system prompt, so a resumed session would lose its briefing.
    muteHooks: ["session-start", "pre-tool", "stop", "pre-compact", "session-end"],
    noticesAtStopOnly: true,
  },
  transcript,
  decode,
  ignores,
  encode,
  window: workingWindow,
  instructionFiles,
  followsImports: true,
};
