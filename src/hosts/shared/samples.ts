import type { Json } from "../../lib/json.ts";
import type { HookName } from "../../model/event.ts";
import type { Installer } from "./installer.ts";

/** `Installer.samplePayload` for the agents whose payloads differ only in the names of events and tools. */
export function samplePayloads(events: Record<HookName, string[]>, shellTool: string): Installer["samplePayload"] {
  const call = { tool_name: shellTool, tool_input: { command: "true" } };
  const fields: Record<HookName, Json> = {
    "session-start": { source: "startup" },
    prompt: { prompt: "Say hello" },
    "pre-tool": call,
    "post-tool": call,
    "pre-compact": { trigger: "manual" },
    "session-end": { reason: "other" },
    statusline: {},
  };
  return (hook, event, { sessionId, cwd }) => ({
    session_id: sessionId,
    cwd,
    hook_event_name: event ?? events[hook][0],
    ...fields[hook],
    ...(event === "SubagentStart" ? { agent_id: "sample" } : {}),
  });
}
