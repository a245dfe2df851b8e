import type { HostEvents } from "../../model/hooks.ts";
import type { Installer } from "./installer.ts";
import { tellingFields } from "./payload.ts";

/** `Installer.samplePayload` for the agents whose payloads differ only in the names of events and tools. */
export function samplePayloads(events: HostEvents, shellTool: string): Installer["samplePayload"] {
  return (hook, event, { sessionId, cwd }) => ({
    session_id: sessionId,
    cwd,
    hook_event_name: event ?? events[hook]?.[0],
    ...tellingFields(shellTool)[hook],
    ...(event === "SubagentStart" ? { agent_id: "sample" } : {}),
  });
}
