/** What a session's hooks said, for `explain` and the dashboard. It stays out of the journal, which hot hooks must read. */

import { readCapped } from "../lib/files.ts";
import type { eventLabel } from "../model/event.ts";
import type { Session } from "./session.ts";

const MAX_BYTES = 512 * 1024;

export interface DeliveredBlock {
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

export interface Delivery {
  v: 1;
  t: number;
  event: ReturnType<typeof eventLabel>;
  /** The session's latest checkpoint at the time. */
  checkpoint?: string;
  blocks: DeliveredBlock[];
  notice?: string;
  summaryInstructions?: string;
}

function pathOf({ workspace, host, id }: Session): string {
  return workspace.home.sessionPath(host.name, id, "told.jsonl");
}

export function recordDelivery(session: Session, delivery: Delivery): void {
  if (session.id !== "") session.workspace.home.append(pathOf(session), JSON.stringify(delivery), MAX_BYTES);
}

/** Oldest first. A long session keeps only its latest megabyte. */
export function readDeliveries(session: Session): Delivery[] {
  return readCapped(pathOf(session));
}
