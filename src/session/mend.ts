/** Repairs a journal whose lines parse but hold wrong types. Hot hooks have no time to check, so rare events do. */

import { isFlag, isNumber, isText, nullable, oneOf, optional, type Shape, shaped, tableOf } from "../lib/shape.ts";
import { LEVELS } from "../model/criticality.ts";
import { type SessionState, stateFrom } from "./journal-state.ts";
import type { Session } from "./session.ts";
import { TIERS } from "./tiers.ts";

function stateShape(): Shape<SessionState> {
  const [text, number, level] = [optional(isText), optional(isNumber), optional(oneOf(LEVELS))];
  const isHeld = shaped({ by: isText, t: isNumber });
  return {
    host: text,
    session: text,
    root: text,
    transcript: text,
    pid: number,
    git: optional(shaped({ branch: nullable(isText), head: nullable(isText) })),
    source: text,
    startedAt: number,
    activeAt: isNumber,
    ended: isFlag,
    prompts: isNumber,
    cycle: isNumber,
    movedOn: isFlag,
    compactedAt: isNumber,
    checkedAt: isNumber,
    reported: shaped({ model: text, tokens: number, size: number, window: number, compactsAt: nullable(number) }),
    reportedAt: isNumber,
    fill: optional(shaped({ tokens: isNumber, position: isNumber, previous: number })),
    peak: isNumber,
    warned: oneOf(TIERS),
    armed: isNumber,
    fullRulesAt: number,
    checkpoint: optional(shaped({ id: isText, path: isText, time: isNumber, cycle: isNumber, delivered: isFlag })),
    expected: optional(shaped({ number: isNumber, position: isNumber })),
    claims: tableOf((claim) => claim === "done" || isHeld(claim)),
    hasNotes: isFlag,
    toldTokens: isNumber,
    openDelegates: isNumber,
    escalated: level,
    workflow: optional(shaped({ path: isText, touched: isFlag, level, progress: text, updatedAt: text })),
    counts: tableOf(isNumber),
  };
}

function damagedFields(state: SessionState): (keyof SessionState)[] {
  const shape = stateShape();
  return (Object.keys(shape) as (keyof SessionState)[]).filter((field) => !shape[field](state[field]));
}

/** Each damaged field starts afresh, and the others stay. */
export function mendJournal({ journal, log }: Pick<Session, "journal" | "log">): void {
  const damaged = damagedFields(journal.state);
  if (damaged.length === 0) return;
  const fresh = stateFrom();
  journal.restate(Object.fromEntries(damaged.map((field) => [field, fresh[field]])));
  log(`${journal.path}: damaged (${damaged.join(", ")}). That part was reset, so a warning may come twice.`);
}
