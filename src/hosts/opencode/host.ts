/** OpenCode runs no commands itself: both the payload and the answer here are agreed with `plugin.ts`. */

import { resolve } from "node:path";
import { asCount, asObject, asString, isObject, type Json } from "../../lib/json.ts";
import type { Env, HookEvent, Reply } from "../../model/event.ts";
import type { HookName, HostEvents } from "../../model/hooks.ts";
import type { Host } from "../../model/host.ts";
import { commonEvent, commonReaders, type FieldReaders, toolIn } from "../shared/payload.ts";
import { withoutWrappers } from "../shared/wrappers.ts";
import { databasePath, instructionFiles, transcriptPath } from "./paths.ts";
import { toolCall } from "./tools.ts";
import { transcript } from "./transcript.ts";
import { reportedIn, workingWindow } from "./window.ts";

/** The plugin hooks and events that each of our hooks serves. */
export const EVENTS: HostEvents = {
  "session-start": ["chat.message", "experimental.text.complete"],
  prompt: ["chat.message"],
  "pre-tool": ["tool.execute.before"],
  "post-tool": ["tool.execute.after", "experimental.chat.messages.transform"],
  stop: ["session.idle"],
  "pre-compact": ["experimental.session.compacting"],
  "session-end": ["session.idle", "dispose"],
};

const READERS: FieldReaders = {
  ...commonReaders(
    (payload) => toolIn(payload, toolCall),
    (payload) => ({
      failed: payload.failed === true,
      exitCode: asCount(payload.exit_code),
      output: asString(payload.tool_response) ?? "",
    }),
  ),
  prompt: (payload) => ({
    text: withoutWrappers(asString(payload.prompt) ?? ""),
    automatic: payload.automatic === true,
  }),
};

function decode(hook: HookName, payload: Json, env: Env): HookEvent | undefined {
  const event = commonEvent(hook, payload, EVENTS, READERS);
  if (!event) return undefined;
  const runsCommand = "tool" in event && event.tool.kind === "shell";
  return {
    ...event,
    cwd: runsCommand ? resolve(event.cwd, asString(asObject(payload.tool_input).workdir) ?? "") : event.cwd,
    projectDir: event.cwd,
    transcriptPath:
      event.transcriptPath ?? (event.sessionId ? transcriptPath(databasePath(env), event.sessionId) : undefined),
    scripted: typeof payload.scripted === "boolean" ? payload.scripted : undefined,
    pid: asCount(payload.pid) || undefined,
    reported: isObject(payload.reported) ? reportedIn(payload.reported, env) : undefined,
  };
}

function encode(_event: HookEvent, { context, notice, refusal, summaryInstructions }: Reply): string {
  if (!(context || notice || refusal || summaryInstructions)) return "";
  return JSON.stringify({ context, notice, refusal, summary_instructions: summaryInstructions });
}

export const opencode: Host = {
  name: "opencode",
  title: "OpenCode",
  markup: "angle",
  // The host has no cap. This is more than all the budgets of one event.
  cap: 16_000,
  events: EVENTS,
  traits: { muteHooks: ["pre-tool"], fillInPayload: true },
  transcript,
  decode,
  encode,
  window: workingWindow,
  instructionFiles,
  followsImports: false,
};
