import { basename } from "node:path";
import type { Session } from "../../session/session.ts";
import { loadSnapshot } from "../../session/snapshot/store.ts";

const LATEST_FILES = 5;

/** The words of the goal, and the names of the files that were in use last. */
export function workInHand(session: Session): string {
  const { goal, working_files } = loadSnapshot(session);
  return [goal ?? "", ...working_files.slice(-LATEST_FILES).map(({ path }) => basename(path))].join(" ");
}
