import { wrongFields } from "../lib/shape.ts";
import { SESSION_STATE } from "./journal-state.ts";
import type { Session } from "./session.ts";

/**
 * Resets the fields of a journal's state that hold a wrong type, and keeps the others.
 * Hot hooks have no time for this check, so rare events make it.
 */
export function repairJournal({ journal, log }: Pick<Session, "journal" | "log">): void {
  const damaged = wrongFields(SESSION_STATE, journal.state);
  if (damaged.length === 0) return;
  journal.restate(Object.fromEntries(damaged.map((field) => [field, SESSION_STATE.fields[field].empty()])));
  log(`${journal.path}: damaged (${damaged.join(", ")}). That part was reset, so a warning may come twice.`);
}
