import type { Block } from "../model/blocks/block.ts";
import type { HookEvent, StartSource } from "../model/event.ts";
import type { Tail } from "../model/transcript.ts";
import type { Reading } from "../session/fill.ts";
import type { Session } from "../session/session.ts";

/** One hook call in one session. */
export interface HookContext extends Session {
  event: HookEvent;
  /** Set while the start blocks are being delivered, which on some hosts is not at the start event. */
  start?: StartSource;
  /** The leading rules of the `<memories>` block, which later blocks need not repeat. */
  remembered?: string[];
  /** The transcript's end, read once. */
  tail(): Tail | undefined;
  /** The fill, read once per compaction cycle. */
  reading(): Reading;
}

export interface Outcome {
  block?: Block;
  /** A short line for the user. */
  notice?: string;
  /** Refuses the tool call; the block is the reason that the agent reads. */
  refusal?: Block;
  summaryInstructions?: string;
  statusLine?: string;
  /** Features to run next, which lets a hot hook load rare ones only when they are needed. */
  features?: Feature[];
}

/** A function from an event to something to say. Having nothing to say is normal, and a throw harms no other feature. */
export interface Feature {
  name: string;
  run(context: HookContext): Outcome | undefined | Promise<Outcome | undefined>;
  /** Also runs for a subagent's events. Most features must not: those events carry the parent's session id. */
  forSubagents?: boolean;
  /** Runs even where a repository's config has switched tidemark off. */
  personal?: boolean;
}
