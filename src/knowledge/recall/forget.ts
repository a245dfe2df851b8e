import { UserError } from "../../lib/errors.ts";
import type { Runtime } from "../../session/session.ts";
import { everyTranscript } from "./discover.ts";
import { forgottenIn, markForgotten } from "./forgotten.ts";
import { register } from "./register.ts";
import { removeTranscript, scopeClause, scopeOf, type TranscriptRow, wipeTraces, withIndex } from "./store.ts";

/** Returns the ids of the sessions that are gone. */
function forget(runtime: Runtime, choose: (rows: TranscriptRow[]) => TranscriptRow[]): string[] {
  const scope = scopeOf(runtime.workspace);
  const [inScope, ...values] = scopeClause(scope);
  return withIndex(runtime, (db) => {
    // Sessions that no query has indexed yet, however old, are to be forgotten too.
    register(runtime, db, scope, everyTranscript(runtime), 0);
    const rows = choose(db.all<TranscriptRow>(`SELECT id, path, session FROM transcripts WHERE ${inScope}`, ...values));
    markForgotten(
      runtime.workspace.home,
      rows.flatMap(({ path, session }) => [path, session]),
    );
    db.transaction(() => {
      for (const { id } of rows) removeTranscript(db, id);
      db.run("DELETE FROM sweeps");
    });
    if (!wipeTraces(db))
      throw new UserError(`${db.path}: another process is reading it, so traces may remain. Run the command again.`);
    return [...new Set(rows.map(({ session }) => session))];
  });
}

/** `id` may be the start of one. Nothing that the session says later is indexed either. */
export function forgetSession(runtime: Runtime, id: string): string[] {
  const choose = (rows: TranscriptRow[]): TranscriptRow[] => {
    const exact = rows.filter(({ session }) => session === id);
    const chosen = exact.length > 0 ? exact : rows.filter(({ session }) => id !== "" && session.startsWith(id));
    const ids = [...new Set(chosen.map(({ session }) => session))];
    if (ids.length > 1)
      throw new UserError(`"${id}" fits ${ids.length} sessions (${ids.slice(0, 3).join(", ")}). Give more of the id.`);
    if (ids.length === 0 && !forgottenIn(runtime.workspace.home)(id))
      throw new UserError(`this project has no session "${id}". Each result of "tidemark recall" names its session.`);
    return chosen;
  };
  return forget(runtime, choose);
}

/** Every session that the project has had so far. New ones are indexed as usual. */
export function forgetProject(runtime: Runtime): string[] {
  return forget(runtime, (rows) => rows);
}
