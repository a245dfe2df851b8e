/** Proposes from a session's transcript, continuing where the last hook stopped. */
import type { Session } from "../../session/session.ts";
import { readProgress, saveProgress } from "./progress.ts";
import { approveConfident, queueSayings } from "./propose.ts";
import { readSayings } from "./sayings.ts";
import { withStore } from "./store/store.ts";

const MAX_LOCK_WAIT_MS = 250;

/** The bookmark moves only once the sayings are stored, so a failure is made up for by the next hook. */
export function proposeFromSession(session: Session, transcript: string, deadline: number): void {
  const { workspace, host } = session;
  const { sayings, bookmark, done } = readSayings(host, transcript, readProgress(session)?.bookmark, deadline);
  if (sayings.length > 0)
    withStore(
      workspace,
      (store) =>
        store.write(() =>
          approveConfident(
            store,
            queueSayings(store, sayings).pending,
            workspace.config["memory.auto_approve_threshold"],
          ),
        ),
      { busyMs: MAX_LOCK_WAIT_MS },
    );
  saveProgress(session, bookmark, done);
}
