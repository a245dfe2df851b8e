/** The post-tool payload as the input of a call to the server. Every value is text there: JSON if need be, or "" if missing. */
import { asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import { placeholders } from "../shared/served.ts";

const TEXTS = ["session_id", "transcript_path", "cwd", "hook_event_name", "model", "agent_id", "tool_name"];
const OBJECTS = ["tool_input", "context_window"];
/** Of a tool's response, which may hold a whole file, only what tells how a command ended. */
const RESPONSE = ["stdout", "stderr", "interrupted", "backgroundTaskId"];

export function inputTemplate(): Json {
  return { ...placeholders([...TEXTS, ...OBJECTS]), ...placeholders(RESPONSE, "tool_response.") };
}

export function servedInput(payload: Json): Json {
  const fields = { ...payload, ...asObject(payload.tool_response) };
  const asText = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
  return Object.fromEntries([...TEXTS, ...OBJECTS, ...RESPONSE].map((name) => [name, asText(fields[name])]));
}

export function servedPayload(input: Json): Json {
  const texts = (names: string[]): Json => Object.fromEntries(names.map((name) => [name, asString(input[name])]));
  return {
    ...texts(TEXTS),
    ...Object.fromEntries(OBJECTS.map((name) => [name, parseObject(asString(input[name]) ?? "{}")])),
    tool_response: { ...texts(RESPONSE), interrupted: input.interrupted === "true" },
  };
}
