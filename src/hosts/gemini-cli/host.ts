import { asObject, asString, type Json } from "../../lib/json.ts";
import type { HookEvent, Reply } from "../../model/event.ts";
import type { HookName, HostEvents } from "../../model/hooks.ts";
import type { Host } from "../../model/host.ts";
import type { ToolOutcome } from "../../model/tool.ts";
import { commonEvent, commonReaders, type FieldReaders, textOf, toolIn } from "../shared/payload.ts";
import { runsHeadless } from "./headless.ts";
import { instructionFiles } from "./paths.ts";
import { isRelayed } from "./relayed.ts";
import { shellOutcome, toolCall } from "./tools.ts";
import { transcript } from "./transcript.ts";
import { isHostText, ownText } from "./user-text.ts";
import { workingWindow } from "./window.ts";

export const EVENTS: HostEvents = {
  "session-start": ["SessionStart"],
  prompt: ["BeforeAgent"],
  "pre-tool": ["BeforeTool"],
  "post-tool": ["AfterTool"],
  stop: ["AfterAgent"],
  "pre-compact": ["PreCompress"],
  "session-end": ["SessionEnd"],
};

function outcomeOf(payload: Json): ToolOutcome {
  const { error, llmContent } = asObject(payload.tool_response);
  const ran: ToolOutcome =
    toolIn(payload, toolCall).kind === "shell" ? shellOutcome(textOf(llmContent)) : { output: "" };
  return { ...ran, failed: Boolean(error) || Boolean(ran.exitCode) };
}

const COMMON = commonReaders((payload) => toolIn(payload, toolCall), outcomeOf);

const READERS: FieldReaders = {
  ...COMMON,
  prompt(payload) {
    const { text } = COMMON.prompt(payload);
    return { text: ownText(text), automatic: isHostText(text) };
  },
  stop: (payload) => ({ ...COMMON.stop(payload), lastAnswer: asString(payload.prompt_response) ?? "" }),
  // The host sends this event before every request, and only then decides whether to compress.
  "pre-compact": (payload) => ({ ...COMMON["pre-compact"](payload), certain: false }),
};

function decode(hook: HookName, payload: Json): HookEvent | undefined {
  const event = commonEvent(hook, payload, EVENTS, READERS);
  // At this point the host names a file that it is about to drop.
  if (event?.kind === "session-start" && event.source === "resume") event.transcriptPath = undefined;
  if (event?.kind === "session-start") event.scripted = runsHeadless();
  if (event?.kind === "post-tool") event.mute = Boolean(asObject(payload.tool_response).error);
  return event;
}

/** Never empty: the host would then take whatever is on stderr for the answer. */
function encode({ kind, hostEvent }: HookEvent, { context, notice, refusal }: Reply): string {
  const reason = kind === "pre-tool" || kind === "stop" ? refusal : undefined;
  return JSON.stringify({
    decision: reason && "deny",
    reason,
    systemMessage: notice,
    hookSpecificOutput: context ? { hookEventName: hostEvent, additionalContext: context } : undefined,
  });
}

export const geminiCli: Host = {
  name: "gemini-cli",
  title: "Gemini CLI",
  markup: "square",
  // Text after a tool call shares the result's limit, of which the last 32,000 characters are kept.
  cap: 24_000,
  events: EVENTS,
  traits: {
    // Text from the start hook can get lost, interrupt a tool call, or cost a resumed session its first prompt.
    muteHooks: ["session-start", "pre-tool", "stop", "pre-compact", "session-end"],
    unmarkedSubagents: true,
    unannouncedCompactions: true,
  },
  transcript,
  decode,
  isRelayed,
  encode,
  window: workingWindow,
  instructionFiles,
  followsImports: true,
};
