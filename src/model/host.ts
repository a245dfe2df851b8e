import type { Json } from "../lib/json.ts";
import type { Markup } from "./blocks/block.ts";
import type { Env, HookEvent, HostName, Reply, Reported } from "./event.ts";
import type { HookName, HostEvents } from "./hooks.ts";
import type { TranscriptReader } from "./transcript.ts";

export interface WindowFacts extends Reported {
  /** The user's `context_window_tokens`, which outranks everything else. */
  configured?: number;
  /** The highest usage since the last compaction, the current one included. */
  peak: number;
  /** The usage of the reply before the current one, if no compaction came between. */
  previous?: number;
  env: Env;
  root: string;
}

export interface WorkingWindow {
  window: number;
  /** Null: no automatic compaction will come. */
  compactsAt: number | null;
  source: "config" | "host" | "model" | "assumed";
}

/** How an agent departs from the usual. Only `runner/traits.ts` reads these, so that no feature has to. */
export interface HostTraits {
  /**
   * The hooks whose text does not reach the model. For the start hook, the start blocks go out with the next prompt or
   * tool result; for the pre-tool hook, notes about a call go out after it.
   */
  muteHooks?: HookName[];
  /** The MCP server gets few of the variables that hook processes get. */
  serverLacksVariables?: boolean;
  /** No hook tells that a compaction is about to come, so the checkpoint is saved when the fill says so. */
  unannouncedCompactions?: boolean;
  /** Subagents' events look like the parent's, so all events during a `delegate` call count as a subagent's. */
  unmarkedSubagents?: boolean;
  /** The transcript is a database, too slow for a hook to open for the fill; every payload reports it instead. */
  fillInPayload?: boolean;
  /** The transcript does not hold the todo list, so it is taken from the tool call. */
  todosOnlyInHooks?: boolean;
  /** The user is shown only the stop hook's notice, so the others wait for the end of the turn. */
  noticesAtStopOnly?: boolean;
}

/** All that a hook needs to know about one agent. */
export interface Host {
  name: HostName;
  title: string;
  markup: Markup;
  /** The most text that the host passes on whole from one hook, in UTF-8 bytes. */
  cap: number;
  events: HostEvents;
  traits: HostTraits;
  transcript: TranscriptReader;
  /** Undefined for an event that is none of this hook's business. Throws on a payload that makes no sense. */
  decode(hook: HookName, payload: Json, env: Env): HookEvent | undefined;
  /** The event is to leave no trace: it tells nothing, or another copy of this hook is wired to it and will answer. */
  ignores?(event: HookEvent, env: Env): boolean;
  /** For an agent that also runs the hooks in another's settings: it sent this payload to one of those. */
  sentAsAnother?(payload: Json, env: Env): boolean;
  /** The payload for a call to the MCP server that stands in for the post-tool hook, where that is not its input as it is. */
  servedPayload?(input: Json, meta: Json): Json;
  /** Such calls may be wired, and the session may run without that server. */
  expectsServer?(event: HookEvent, env: Env, root: string): boolean;
  /** This process was started from tidemark's plugin for the agent. */
  runsAsPlugin?(env: Env): boolean;
  /** A prompt that looks typed, but that a schedule, a command file or a hook made. Too slow for every prompt. */
  isRelayed?(event: HookEvent<"prompt">): boolean;
  /** The exact bytes for stdout. */
  encode(event: HookEvent, reply: Reply): string;
  window(facts: WindowFacts): WorkingWindow;
  /** Whether a reply's model shows that the user has left the reported one. Absent where every event reports the model. */
  hasSwitched?(reported: string, replied: string): boolean;
  /** The files of instructions that the agent is sure to load by itself in a project, whether or not they exist. */
  instructionFiles(root: string, env: Env): string[];
  /** Whether `@path` in those files pulls that file in. */
  followsImports: boolean;
}
