import { asArray, asCount, asObject, asString, type Json } from "../../lib/json.ts";
import type { Env, HookEvent, Reply, Reported } from "../../model/event.ts";
import { COMMON_EVENTS, type HookName, type HostEvents } from "../../model/hooks.ts";
import type { Host } from "../../model/host.ts";
import type { ToolOutcome } from "../../model/tool.ts";
import { commonAnswer, commonEvent, commonReaders, type FieldReaders, toolIn } from "../shared/payload.ts";
import { withoutWrappers } from "../shared/wrappers.ts";
import { hasSwitched } from "./models.ts";
import { enteredWorktree, instructionFiles } from "./paths.ts";
import { isDuplicate, runsAsPlugin } from "./plugin.ts";
import { contextTokens } from "./records.ts";
import { isRelayed } from "./relayed.ts";
import { servedPayload } from "./served.ts";
import { toolCall } from "./tools.ts";
import { isScriptEntry, transcript } from "./transcript.ts";
import { isHostText } from "./user-text.ts";
import { impliedWindow, workingWindow } from "./window.ts";

export const EVENTS: HostEvents = {
  ...COMMON_EVENTS,
  "post-tool": ["PostToolUse", "PostToolUseFailure"],
  statusline: ["Status"],
};

function reportedIn(payload: Json): Reported | undefined {
  const context = asObject(payload.context_window);
  const model = asString(payload.model) ?? asString(asObject(payload.model).id);
  const size = asCount(context.context_window_size) || undefined;
  const tokens = contextTokens(asObject(context.current_usage)) || undefined;
  return model || size
    ? { model, size, tokens, window: impliedWindow(tokens, asCount(context.used_percentage), size) }
    : undefined;
}

function outcomeOf(payload: Json): ToolOutcome {
  if (payload.hook_event_name !== "PostToolUseFailure") {
    const { stdout, stderr, interrupted, backgroundTaskId } = asObject(payload.tool_response);
    const ended = toolIn(payload, toolCall).kind === "shell" && !interrupted && !backgroundTaskId;
    return { failed: false, exitCode: ended ? 0 : undefined, output: [stdout, stderr].filter(asString).join("\n") };
  }
  const error = asString(payload.error) ?? "";
  const [heading = "", code] = /^Exit code (\d+)\n?/.exec(error) ?? [];
  return { failed: true, exitCode: code ? Number(code) : undefined, output: error.slice(heading.length) };
}

const COMMON = commonReaders((payload) => toolIn(payload, toolCall), outcomeOf);

const READERS: FieldReaders = {
  ...COMMON,
  stop(payload) {
    const tasks = asArray(payload.background_tasks).map(asObject);
    return {
      ...COMMON.stop(payload),
      waiting: tasks.some(({ type, status }) => type === "subagent" && status === "running"),
    };
  },
  prompt(payload) {
    const sent = asString(payload.prompt) ?? "";
    const text = withoutWrappers(sent);
    return { text, automatic: sent !== "" && (text === "" || isHostText(text)) };
  },
};

/** A `claude -p` that the agent itself runs can inherit the terminal's entry point. */
function isScripted({
  CLAUDE_CODE_ENTRYPOINT: entrypoint,
  CLAUDE_CODE_SESSION_ATTENDED: attended,
}: Env): boolean | undefined {
  if (entrypoint && entrypoint !== "cli") return isScriptEntry(entrypoint);
  return attended || entrypoint ? attended === "0" : undefined;
}

function decode(hook: HookName, payload: Json, env: Env): HookEvent | undefined {
  const event = commonEvent(hook, payload, EVENTS, READERS);
  if (!event) return undefined;
  const started = env.CLAUDE_PROJECT_DIR || asString(asObject(payload.workspace).project_dir);
  return {
    ...event,
    projectDir: started && (enteredWorktree(started, event.cwd) ?? started),
    scripted: isScripted(env),
    pid: Number(env.CLAUDE_PID) || undefined,
    reported: reportedIn(payload),
  };
}

function encode(event: HookEvent, reply: Reply): string {
  // Whatever PreCompact prints, JSON too, is pasted into the summary prompt.
  if (event.kind === "pre-compact") return reply.summaryInstructions ?? "";
  // Added context sends the agent back too, and unlike a "block" it does not look like an error to the user.
  if (event.kind === "stop") return commonAnswer(event.hostEvent, { context: reply.refusal, notice: reply.notice });
  return event.kind === "session-end" ? "" : commonAnswer(event.hostEvent, reply);
}

export const claudeCode: Host = {
  name: "claude-code",
  title: "Claude Code",
  markup: "angle",
  // The host counts UTF-16 units, of which a text never has more than bytes.
  cap: 10_000,
  events: EVENTS,
  traits: {},
  transcript,
  decode,
  ignores: isDuplicate,
  servedPayload,
  expectsServer: ({ pid }) => pid !== undefined,
  runsAsPlugin,
  isRelayed,
  encode,
  window: workingWindow,
  hasSwitched,
  instructionFiles,
  followsImports: true,
};
