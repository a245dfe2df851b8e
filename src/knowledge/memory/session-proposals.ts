/** Proposes from a session's transcript, continuing where the last hook stopped. */
import type { Session } from "../../session/session.ts";
import { readProgress, saveProgress } from "./progress.ts";
import { approveConfident, type IsWrittenDown, queueStatements } from "./propose.ts";
import { type Bookmark, readStatements } from "./statements.ts";
import { type Store, withStore } from "./store/store.ts";
import { withdrawRewound } from "./withdraw.ts";

const MAX_LOCK_WAIT_MS = 250;

/** The bookmark moves only once the statements are stored, so a failure is made up for by the next hook. */
export async function proposeFromSession(
  session: Session,
  path: string,
  deadline: number,
  loadWrittenDown: () => Promise<IsWrittenDown>,
): Promise<void> {
  const { workspace, host } = session;
  const { statements, bookmark, done } = readStatements(host, path, readProgress(session)?.bookmark, deadline);
  const isWrittenDown = statements.length > 0 ? await loadWrittenDown() : undefined;
  const file = (store: Store): Bookmark => {
    const settled = withdrawRewound(store, host, path, bookmark, deadline);
    if (statements.length === 0) return settled;
    store.write(() => {
      const { pending } = queueStatements(store, statements, isWrittenDown);
      approveConfident(store, pending, workspace.config["memory.auto_approve_threshold"]);
    });
    return settled;
  };
  const needsStore = statements.length > 0 || bookmark.rewound;
  const settled = needsStore ? withStore(workspace, file, { busyMs: MAX_LOCK_WAIT_MS }) : bookmark;
  saveProgress(session, settled, done && !settled.rewound);
}
