/** What a session's hooks said, for `explain` and the dashboard. It stays out of the journal, which hot hooks must read. */

import { appendCapped, readCapped } from "../lib/files.ts";
import type { HookEvent } from "../model/event.ts";
import { type Session, sessionFile } from "./session.ts";

const MAX_TOLD_BYTES = 512 * 1024;

export interface ToldBlock {
  tag: string;
  reason: string;
  tokens: number;
  /** The time that its feature took. */
  ms: number;
  /** Items left out. */
  dropped: number;
  /** Empty when the whole block was dropped. */
  text: string;
}

export interface Told {
  v: 1;
  t: number;
  event: HookEvent["kind"];
  /** The session's latest checkpoint at the time. */
  checkpoint?: string;
  blocks: ToldBlock[];
  notice?: string;
  refusal?: string;
  summaryInstructions?: string;
}

function pathOf({ workspace, host, id }: Session): string {
  return sessionFile(workspace.home, host.name, id, "told.jsonl");
}

export function recordTold(session: Session, told: Told): void {
  if (!session.workspace.readOnly && session.id !== "")
    appendCapped(pathOf(session), JSON.stringify(told), MAX_TOLD_BYTES);
}

/** Oldest first. A long session keeps only its latest megabyte. */
export function readTold(session: Session): Told[] {
  return readCapped(pathOf(session));
}
