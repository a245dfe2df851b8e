import { UserError } from "../../lib/errors.ts";
import type { Database } from "../../lib/sqlite.ts";
import { clip } from "../../lib/text.ts";
import type { HostName } from "../../model/event.ts";
import type { Runtime } from "../../session/session.ts";
import { parsePeriod } from "./dates.ts";
import { KINDS, kindOf, type PassageKind, transcriptOf } from "./passage-id.ts";
import { settingsFinder } from "./privacy.ts";
import { mostRelevant, parseQuestion, type Ranked } from "./relevance.ts";
import { type Filters, indexedPath, type Selection, select } from "./selection.ts";
import { ALL_PROJECTS, type StoredPassage, scopeOf, type TranscriptRow } from "./store.ts";
import { cleanQuery, isTelling, MAX_QUERY_LENGTH, type Term, termsOf } from "./terms.ts";
import { requestBefore, type Surroundings, surroundings, type Turn, turnOf } from "./turns.ts";
import { type UpdateOptions, withFreshIndex } from "./update.ts";

export const DEFAULT_HITS = 8;
export const MAX_HITS = 100;
export const MAX_CONTEXT = 20;
const EXCERPT_LENGTH = 280;
const LEAD_IN = 70;

/** Its `text` is the part around the match, or with `context` the whole passage. */
export interface RecallHit extends Turn {
  session: string;
  host: HostName;
  transcript: string;
  /** In a search of all projects: the folder that the session ran in. */
  project?: string;
  /** In a file's history: the prompt that led to it. */
  request?: string;
  context?: Surroundings;
}

/** The filters are as a person or a model wrote them. A wrong one throws a `UserError`. */
export interface RecallOptions extends UpdateOptions {
  limit?: number;
  since?: string;
  until?: string;
  file?: string;
  /** What a relative `file` starts from. The project's root by default. */
  dir?: string;
  /** One kind, or several with commas. */
  kind?: string;
  allProjects?: boolean;
  /** How many turns to add on each side of a hit. */
  context?: number;
}

export interface RecallResult {
  hits: RecallHit[];
  /** The limit cut some off. */
  more: boolean;
  /** The query's words that nothing searched holds. */
  unknown: string[];
}

function kindsIn(typed: string): PassageKind[] {
  return typed.split(",").map((name) => {
    const kind = KINDS.find((each) => each === name.trim().toLowerCase().replace(/s$/, ""));
    if (!kind) throw new UserError(`kind is "${name}". Use ${KINDS.join(", ")}, or several with commas.`);
    return kind;
  });
}

function filtersOf({ workspace: { root } }: Runtime, { since, until, file, dir = root, kind }: RecallOptions): Filters {
  const start = since === undefined ? 0 : parsePeriod("since", since).start;
  const end = until === undefined ? Number.MAX_SAFE_INTEGER : parsePeriod("until", until).end;
  if (start >= end) throw new UserError(`since (${since}) is after until (${until}). Swap them.`);
  const path = file === undefined ? undefined : indexedPath(root, dir, cleanQuery(file));
  if (path === "") throw new UserError(`file is "${file}". Name a file or a folder inside the project.`);
  return {
    period: (since ?? until) === undefined ? undefined : { start, end },
    kinds: kind === undefined ? undefined : kindsIn(kind),
    file: path,
  };
}

/** What was indexed before recall was turned off in a folder is not shown from elsewhere either. */
function rootsTurnedOff({ workspace }: Runtime, db: Database): string[] {
  const settingsAt = settingsFinder(workspace);
  return db
    .all<{ root: string }>("SELECT DISTINCT root FROM transcripts WHERE passages > 0")
    .flatMap(({ root }) => (settingsAt(root).config["recall.enabled"] ? [] : root));
}

/** A file's latest `limit` events and, if there are more, one to show it. Its edits are the last to be cut. */
function history(selection: Selection, limit: number): StoredPassage[] {
  const all = selection.latest(Infinity);
  const isEdit = ({ id }: StoredPassage): number => Number(kindOf(id) === "edit");
  const editsFirst = all.toSorted((a, b) => isEdit(b) - isEdit(a));
  const kept = new Set(editsFirst.slice(0, limit));
  return [...all.filter((each) => kept.has(each)), ...editsFirst.slice(limit, limit + 1)];
}

/** Up to one more than `limit`. */
function find(db: Database, selection: Selection, query: string, filters: Filters, limit: number): Ranked {
  if (query === "")
    return { passages: filters.file ? history(selection, limit) : selection.latest(limit + 1), unknown: [] };
  const question = parseQuestion(query);
  const ranked = mostRelevant(db, selection, question, limit + 1);
  // "What did we do yesterday?" has no word to look for. That day's requests answer it best.
  const isOnlyDate = question.periods.length > 0 && !question.words.some(isTelling);
  if (!isOnlyDate) return ranked;
  const listed = ranked.passages.filter(({ text }) => text.toLowerCase().includes(query.toLowerCase()));
  const requests = selection.latest(limit + 1, question.periods, "prompt");
  const dated = requests.length > 0 ? requests : selection.latest(limit + 1, question.periods);
  const then = dated.filter(({ id }) => !listed.some((each) => each.id === id));
  return { passages: [...listed, ...then], unknown: [] };
}

/** The stretch of `text` that shows the most terms. The index matches stems, so a word's start is enough. */
function around(text: string, terms: Term[]): string {
  if (text.length <= EXCERPT_LENGTH) return text;
  const lower = text.toLowerCase();
  const places = terms
    .map((term) => lower.indexOf(term.text) + 1 || lower.indexOf(term.text.slice(0, 4)) + 1)
    .filter((place) => place > 0);
  const shown = (from: number): number =>
    places.filter((place) => place >= from && place < from + EXCERPT_LENGTH - LEAD_IN).length;
  const best = places.toSorted((a, b) => shown(b) - shown(a) || a - b)[0] ?? 0;
  const from = Math.min(best - LEAD_IN, text.length - EXCERPT_LENGTH + 1);
  if (from <= 0) return clip(text, EXCERPT_LENGTH);
  const space = text.indexOf(" ", from);
  return clip(`…${text.slice(space !== -1 && space < best ? space + 1 : from)}`, EXCERPT_LENGTH).toWellFormed();
}

/**
 * Brings the index up to date, then searches the sessions of every agent. Any text is a valid query.
 * Without a query it lists what the filters leave, newest first.
 */
export function search(runtime: Runtime, typed: string, options: RecallOptions = {}): RecallResult {
  if (typed.length > MAX_QUERY_LENGTH)
    throw new UserError(`the query has ${typed.length} characters. Keep it to ${MAX_QUERY_LENGTH}.`);
  const { allProjects, context = 0 } = options;
  const query = cleanQuery(typed).trim();
  const limit = Math.min(options.limit ?? DEFAULT_HITS, MAX_HITS);
  const filters = filtersOf(runtime, options);
  const scope = allProjects ? ALL_PROJECTS : scopeOf(runtime.workspace);
  return withFreshIndex(runtime, scope, options, (db) => {
    if (query === "" && !Object.values(filters).some(Boolean)) return { hits: [], more: false, unknown: [] };
    const selection = select(db, scope, { ...filters, hiddenRoots: allProjects ? rootsTurnedOff(runtime, db) : [] });
    const { passages, unknown } = find(db, selection, query, filters, limit);
    const terms = termsOf(query);
    const hits = passages.slice(0, limit).flatMap((passage): RecallHit[] => {
      const sql = "SELECT session, host, path, root FROM transcripts WHERE id = ?";
      const row = db.get<TranscriptRow>(sql, transcriptOf(passage.id));
      if (!row) return [];
      const { text, kind, time, passage: number } = turnOf(passage);
      const request = filters.file && query === "" ? requestBefore(db, passage.id) : undefined;
      return [
        {
          text: context > 0 ? text : around(text, terms),
          kind,
          session: row.session,
          host: row.host,
          time,
          transcript: row.path,
          passage: number,
          project: (allProjects && row.root) || undefined,
          request: request && clip(request, EXCERPT_LENGTH),
          context: context > 0 ? surroundings(db, passage.id, Math.min(context, MAX_CONTEXT)) : undefined,
        },
      ];
    });
    return { hits, more: passages.length > limit, unknown };
  });
}

/** Only the hits of `search`. */
export function recall(runtime: Runtime, query: string, options: RecallOptions = {}): RecallHit[] {
  return search(runtime, query, options).hits;
}
