import { resolve } from "node:path";
import { detectHost, HOSTS, hostNamed } from "../../hosts/registry.ts";
import { UserError } from "../../lib/errors.ts";
import type { Env } from "../../model/event.ts";
import type { Reading } from "../../session/fill.ts";
import { fullReading } from "../../session/full-reading.ts";
import { openSession, type Session } from "../../session/session.ts";
import type { Snapshot } from "../../session/snapshot/snapshot.ts";
import { loadSnapshot } from "../../session/snapshot/store.ts";
import type { Tier } from "../../session/tiers.ts";
import { openWorkspace } from "../../workspace/workspace.ts";
import type { HostName } from "./event.ts";

export interface ReadOptions {
  /** The agent that wrote the transcript. By default the transcript tells. */
  host?: HostName;
  /** The folder whose settings apply. The default is the current one. */
  cwd?: string;
  /** The default is this process's variables. */
  env?: Env;
}

/** How full a context is. `tokens`, `fill` and `tier` are null while that is unknown, as right after a compaction. */
export interface Fill {
  /** The whole context of the last reply, cache included. */
  tokens: number | null;
  /** The window that the agent compacts against. */
  window: number;
  /** Null when automatic compaction is off. */
  compactsAt: number | null;
  /** From 0 to 1. */
  fill: number | null;
  tier: Tier | null;
  model: string | null;
}

export function publicFill({ tokens, window, compactsAt, fill, tier, model }: Reading): Fill {
  return { tokens, window, compactsAt, fill, tier, model };
}

/** A session with no id, for which nothing is stored. What a hook would only log is thrown. */
function open(transcript: string, { host: name, cwd = process.cwd(), env = process.env }: ReadOptions): Session {
  const path = resolve(transcript);
  const host = name ? hostNamed(name) : detectHost(path);
  if (!host.transcript.stat(path)) throw new UserError(`${path}: no such transcript. Check the path.`);
  const workspace = openWorkspace(cwd, env, { readOnly: true });
  const log = (message: string): never => {
    throw new UserError(message);
  };
  return openSession({ workspace, hosts: HOSTS, deadline: Infinity, log }, host, "", path);
}

/**
 * How full the context is at the transcript's end. Throws if the transcript cannot be read.
 *
 * ```ts
 * import { readFill } from "tidemark";
 *
 * const { tokens, window, tier } = readFill("session.jsonl");
 * console.log(`${tokens} of ${window}: ${tier}`);
 * // > 150000 of 200000: WARNING
 * ```
 */
export function readFill(transcript: string, options: ReadOptions = {}): Fill {
  return publicFill(fullReading(open(transcript, options)));
}

/**
 * The state of the work at the transcript's end, with secrets redacted. Throws if the transcript cannot be read.
 *
 * ```ts
 * import { foldSnapshot } from "tidemark";
 *
 * console.log(foldSnapshot("session.jsonl").failing[0]?.command);
 * // > npm test
 * ```
 */
export function foldSnapshot(transcript: string, options: ReadOptions = {}): Snapshot {
  return loadSnapshot(open(transcript, options));
}
