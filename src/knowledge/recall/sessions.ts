/** A project's sessions, on every agent. */

import { clip } from "../../lib/text.ts";
import type { HostName } from "../../model/event.ts";
import { measureFill } from "../../session/fill.ts";
import { lastActive, recentSessions } from "../../session/recent.ts";
import { findHost, openSession, type Runtime, type Session } from "../../session/session.ts";
import { followOutline, type Outline, TITLE_LENGTH } from "./outline.ts";
import type { Peak } from "./peak.ts";
import { tolerating } from "./register.ts";
import { type Progress, scopeClause, scopeOf, type TranscriptRow } from "./store.ts";
import { openingRequest } from "./turns.ts";
import { type UpdateOptions, withFreshIndex } from "./update.ts";

export interface SessionSummary {
  id: string;
  host: HostName;
  /** ISO 8601: its first and its last message. */
  started: string;
  ended: string;
  /** Its opening request. */
  title: string | null;
  /** The largest context of any reply, and its share of the window. Null where no reply says. */
  peak_tokens: number | null;
  peak_fill: number | null;
  /** It may have been deleted since. */
  transcript: string | null;
}

interface ListOptions extends UpdateOptions {
  limit: number;
  /** Of the indexed sessions, only those with this id. */
  id?: string;
}

interface Facts {
  started: number;
  ended: number;
  title: string | null | undefined;
  peak: Peak;
}

function summaryOf(session: Session, { started, ended, title, peak }: Facts): SessionSummary {
  const { window } = measureFill(session, undefined, { ...peak.window, peak: peak.tokens });
  return {
    id: session.id,
    host: session.host.name,
    started: new Date(started).toISOString(),
    ended: new Date(ended).toISOString(),
    title: title ? clip(title, TITLE_LENGTH) : null,
    peak_tokens: peak.tokens ?? null,
    peak_fill: peak.tokens === undefined ? null : Math.min(peak.tokens / window, 1),
    transcript: session.transcript ?? null,
  };
}

function fromIndex(runtime: Runtime, count: number, { id, ...options }: Omit<ListOptions, "limit">): SessionSummary[] {
  const scope = scopeOf(runtime.workspace);
  const [inScope, ...values] = scopeClause(scope);
  const sql = `SELECT id, host, session, path, progress, started, max(ended) AS ended FROM transcripts
               WHERE ${inScope} AND passages > 0 AND session = coalesce(?, session)
               GROUP BY host, session ORDER BY ended DESC, id DESC LIMIT ?`;
  return withFreshIndex(runtime, scope, options, (db) =>
    db.all<TranscriptRow & Facts>(sql, ...values, id ?? null, count).flatMap((row) => {
      const host = findHost(runtime, row.host);
      const peak = row.progress === null ? {} : (JSON.parse(row.progress) as Progress).peak;
      const facts = { ...row, title: openingRequest(db, row.id), peak };
      return host ? summaryOf(openSession(runtime, host, row.session, row.path), facts) : [];
    }),
  );
}

/** With recall off, the sessions that the hooks saw in this worktree. */
function fromJournals(runtime: Runtime, count: number): SessionSummary[] {
  return recentSessions(runtime, count).map((session) => {
    const { title, peak = {}, ...times } = tolerating(runtime, followOutline(session)) ?? {};
    const { ended = lastActive(session), started = ended }: Partial<Outline> = times;
    return summaryOf(session, { started, ended, title, peak });
  });
}

/** The latest first. `more` says that there are older ones. */
export function listSessions(
  runtime: Runtime,
  { limit, ...options }: ListOptions,
): { sessions: SessionSummary[]; more: boolean } {
  const isIndexed = runtime.workspace.config["recall.enabled"];
  const all = isIndexed ? fromIndex(runtime, limit + 1, options) : fromJournals(runtime, limit + 1);
  return { sessions: all.slice(0, limit), more: all.length > limit };
}
