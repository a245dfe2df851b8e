import type { Block } from "../model/blocks/block.ts";
import type { HookEvent } from "../model/event.ts";
import type { HookName, StartSource } from "../model/hooks.ts";
import type { Tail } from "../model/transcript.ts";
import type { Reading } from "../session/fill.ts";
import type { Session } from "../session/session.ts";

/** One hook call in one session. */
export interface HookContext<Hook extends HookName = HookName> extends Session {
  event: HookEvent<Hook>;
  /** Set when the start blocks go out with this event, which on some agents is not the start event. */
  start?: StartSource;
  /** This is the one event of a tool call, before or after it, at which the agent passes a note on. */
  carriesCallNotes: boolean;
  /** The transcript's end, read once. */
  tail(): Tail | undefined;
  reading(): Reading;
}

export interface Outcome {
  block?: Block;
  /** A short line for the user. */
  notice?: string;
  /** Refuses the tool call, or the end of the turn; the block is the reason that the agent reads. */
  refusal?: Block;
  summaryInstructions?: string;
  statusLine?: string;
}

/** A function from an event to something to say. Having nothing to say is normal, and a throw harms no other feature. */
export interface Feature<Hook extends HookName = HookName> {
  name: string;
  run: (context: HookContext<Hook>) => Outcome | undefined | Promise<Outcome | undefined>;
  /** Also runs for a subagent's events. Most features must not: those events carry the parent's session id. */
  forSubagents?: boolean;
  /** Runs even where a repository's config has switched tidemark off. */
  personal?: boolean;
}

export type ToolHook = "pre-tool" | "post-tool";
