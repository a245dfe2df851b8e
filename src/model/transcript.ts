import type { Env } from "./event.ts";
import type { Todo, ToolCall } from "./tool.ts";

export interface Usage {
  kind: "usage";
  /** The whole context of this reply, cache included. */
  tokens: number;
  /** The part that was neither read from a cache nor written to one. */
  uncached?: number;
  output?: number;
  model?: string;
  /** The window, where the transcript states it. */
  size?: number;
}

export type PromptKind = "typed" | "queued" | "command" | "feedback";

/** What a transcript records about the main conversation, in terms that hold on every agent. */
export type Entry = { time?: string } & (
  | { kind: "session"; id?: string; cwd?: string; branch?: string; version?: string; model?: string; size?: number }
  /** Only what a person typed. `command` is a slash command with its arguments; `feedback` came with a tool's result. */
  | { kind: "prompt"; text: string; via: PromptKind }
  | { kind: "answer"; text: string }
  /** A plan that the agent put to the user. */
  | { kind: "plan"; text: string }
  | Usage
  /** The latest replies carry no usage, as through some gateways, so the last figure no longer holds. */
  | { kind: "unmeasured" }
  | { kind: "call"; id: string; tool: ToolCall }
  /**
   * `exitCode` is set for a command that ran; a refused or interrupted one is not `ok` and has none.
   * `output` may be parsed on demand, so read it only when needed, and only during the visit.
   */
  | { kind: "result"; id: string; ok: boolean; exitCode?: number; output: string }
  /** One task of a list that the host changes piece by piece. A whole list arrives as a `todos` call. */
  | { kind: "task"; id: string; change: Partial<Todo> }
  /** The user's answer to a question that the agent put. */
  | { kind: "choice"; question: string; answer: string }
  /** The late result of a `delegate` call that ran in the background. */
  | { kind: "report"; description: string; text: string }
  | { kind: "compaction"; trigger?: string; tokensBefore?: number }
  | { kind: "turn-end"; error?: string }
);

/** Where a read stopped. Plain JSON, so that it can be stored and continued. */
export interface Cursor {
  /** Grows with the transcript: a byte offset in a file. */
  position: number;
  /** Whatever the host's parser carries from one record to the next. */
  state: Record<string, unknown>;
  /** What `follow` keeps in order to notice a change behind the cursor. */
  trail?: unknown;
}

/** The record at `at` takes back all from `to` up to itself. */
export interface Rewind {
  at: number;
  to: number;
}

export interface Span {
  start: number;
  end: number;
}

export interface RewindSearch {
  rewinds: Rewind[];
  /** How far it came. */
  position: number;
  done: boolean;
}

/** Walks back from the end. A rewind that lies in an undone stretch is itself undone. */
export function undoneBy(rewinds: Rewind[]): Span[] {
  const spans: Span[] = [];
  for (const { at, to } of rewinds.toReversed()) {
    if (at < (spans.at(-1)?.start ?? Infinity)) spans.push({ start: to, end: at });
  }
  return spans.reverse();
}

export interface ReadOptions {
  from?: Cursor;
  /** `prompts` may skip all but `prompt` and `session` entries, which is much faster. */
  want?: "all" | "prompts";
  /** Stop at this `Date.now()`; the cursor says where. */
  deadline?: number;
  /** Stretches to leave out, in order. */
  undone?: Span[];
  /** Stop at this position. */
  until?: number;
}

/** The newest thing that says how full the context is: a reply, or a compaction that no reply has followed. */
export interface Tail {
  usage?: Usage;
  compacted?: boolean;
  /** Where that record starts. */
  position: number;
  /** Where the transcript ends. */
  end: number;
  /** When it last changed, in epoch milliseconds. */
  modified: number;
}

export interface TranscriptRef {
  path: string;
  /** Equals the cursor's position once all of it has been read. */
  end: number;
  modified: number;
  /** In a list: the earlier files of the same session. This one holds all of them that is still live, and they are not listed. */
  replaces?: string[];
}

export interface TranscriptReader {
  /**
   * Visits entries in order, undone ones too: read through `follow` in session/ to get only the live branch.
   * Throws if the transcript is there but cannot be read; a missing one has none.
   */
  read(
    path: string,
    visit: (entry: Entry, position: number) => void,
    options?: ReadOptions,
  ): Cursor & { done: boolean };
  /** Adds the rewinds from position `from` on to those `known`. Absent where the host deletes what is undone. */
  rewinds?(path: string, from: number, known: Rewind[], deadline: number): RewindSearch | undefined;
  /** A quick fingerprint of what lies before the cursor. It stays the same while the transcript only grows. */
  seal(path: string, cursor: Cursor): string;
  /** Reads from the end only. Undefined when there is no transcript. */
  tail(path: string): Tail | undefined;
  /** Whether a script ran the session, with no person at it. Undefined where the transcript does not tell, or not yet. */
  isScripted(path: string): boolean | undefined;
  /** For a host that moves a session to a new file: its earlier ones, as in `TranscriptRef`. */
  replaces?(path: string): string[];
  /** The transcript's extent, without reading it. */
  stat(path: string): TranscriptRef | undefined;
  /** Whether the transcript at `path`, which starts with `head`, is this host's. */
  recognises(path: string, head: string): boolean;
  /** Every main-session transcript that this host keeps on disk. */
  list(env: Env): TranscriptRef[];
}
