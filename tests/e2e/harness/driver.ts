import type { Player } from "./player.ts";
import type { Options } from "./script.ts";

/** What a session lends to its driver. */
export type Context = {
  home: string;
  cwd: string;
  env: Record<string, string>;
  options: Options;
  /** The agent's TMPDIR, and the place for our own files. Removed at the end. */
  scratch: string;
  player: Player;
  /** Lines that the user was shown. */
  shown: string[];
  /** The tools for which the host asked the user's permission. */
  approvals: string[];
  /** Errors in the background; the current wait throws the first. */
  faults: unknown[];
  /** The host's raw output, for failure messages. */
  printed(): string;
  /** Starts the stand-in model on loopback and gives its origin. */
  serve(handle: (request: Request) => Promise<Response>): string;
  /** Runs when the session ends, in reverse order. */
  onEnd(cleanUp: () => unknown): void;
};

/** A running host. Each step resolves when the host is idle again. */
export type Agent = {
  prompt(text: string): Promise<void>;
  /** Does what Esc does, in a turn that hangs. */
  interrupt?(): Promise<void>;
  compact(): Promise<void>;
  clear?(): Promise<void>;
  rewind?(prompts: number): Promise<void>;
  /** Leaves as a user would, so that end hooks run. */
  quit(): Promise<void>;
  until(what: string, condition: () => unknown): Promise<unknown>;
  sessionId(): string;
  transcriptPath(): string | undefined;
};

export type Driver = {
  /** Under the default model: the window that the host works with, and the fill at which it compacts by itself. */
  limits: { window: number; compactsAt: number };
  start(context: Context): Promise<Agent>;
};
