import { asObject, asString, type Json } from "../../lib/json.ts";
import type { HookEvent, HookName, Reply } from "../../model/event.ts";
import type { Host } from "../../model/host.ts";
import { commonEvent, isToolHook, textOf } from "../shared/payload.ts";
import { shellOutcome, toolCall } from "./tools.ts";
import { transcript } from "./transcript.ts";
import { isHostText } from "./user-text.ts";
import { workingWindow } from "./window.ts";

export const EVENTS: Record<HookName, string[]> = {
  "session-start": ["SessionStart"],
  prompt: ["BeforeAgent"],
  "pre-tool": ["BeforeTool"],
  "post-tool": ["AfterTool"],
  "pre-compact": ["PreCompress"],
  "session-end": ["SessionEnd"],
  statusline: [],
};

function decode(hook: HookName, payload: Json): HookEvent | undefined {
  const tool = isToolHook(hook) ? toolCall(asString(payload.tool_name) ?? "", asObject(payload.tool_input)) : undefined;
  const { error, llmContent } = asObject(payload.tool_response);
  const ranCommand = hook === "post-tool" && tool?.kind === "shell";
  const event = commonEvent(hook, payload, EVENTS[hook], {
    tool,
    automatic: hook === "prompt" && isHostText(asString(payload.prompt) ?? ""),
    failed: Boolean(error) || (ranCommand && Boolean(shellOutcome(textOf(llmContent)).exitCode)),
    // Text from the start hook can get lost, interrupt a tool call, or cost a resumed session its first prompt.
    mute: hook === "post-tool" ? Boolean(error) : hook !== "prompt",
  });
  // At this point the host names a file that it is about to drop.
  if (event?.source === "resume") event.transcriptPath = undefined;
  return event;
}

/** Never empty: the host would then take whatever is on stderr for the answer. */
function encode({ kind, hostEvent, mute }: HookEvent, { context, notice, refusal }: Reply): string {
  const reason = kind === "pre-tool" ? refusal : undefined;
  return JSON.stringify({
    decision: reason && "deny",
    reason,
    systemMessage: notice,
    hookSpecificOutput: context && !mute ? { hookEventName: hostEvent, additionalContext: context } : undefined,
  });
}

export const geminiCli: Host = {
  name: "gemini-cli",
  title: "Gemini CLI",
  markup: "square",
  // Text after a tool call shares the result's limit, of which the last 32,000 characters are kept.
  cap: 24_000,
  traits: { lateStartContext: true, speculativePreCompact: true, unmarkedSubagents: true, mutePreTool: true },
  transcript,
  decode,
  encode,
  window: workingWindow,
};
