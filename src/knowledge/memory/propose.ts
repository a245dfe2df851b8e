/** Turns statements into proposals: a new rule is queued, and a known one is strengthened. */
import { fingerprint } from "../../lib/text.ts";
import { type Cluster, clusterCorrections, combineConfidence, ruleSignature } from "./cluster.ts";
import { THRESHOLD } from "./detect/model.ts";
import { isWider, type Memory, type Placement, ruleText } from "./memory.ts";
import { conflictsOf, findRepeat } from "./related.ts";
import { likeness, overlaps } from "./same-words.ts";
import type { Statement } from "./statements.ts";
import { addHashes, FORGOTTEN, memoriesWithHash, wordingHashes } from "./store/hashes.ts";
import {
  addEvidence,
  cleanQuote,
  findMemory,
  getMemory,
  insertMemory,
  selectMemories,
  updateMemory,
} from "./store/rows.ts";
import type { Store } from "./store/store.ts";

/** An agent's word is not calibrated, so it gets a figure that claims nothing. */
const REPORTED_CONFIDENCE = 0.5;
/** What a statement is worth at least when it comes again in another session. */
const SECOND_SESSION_CONFIDENCE = 0.6;

export interface Queued {
  /** The ids of the pending memories that these statements stand behind, queued now or earlier. */
  pending: number[];
  /** How many of those are new. */
  added: number;
  /** How many stored memories were said again. */
  strengthened: number;
  /** How many statements were strong enough to count. */
  candidates: number;
  clusters: number;
}

/** Whether the agent is told a rule already, by a file such as CLAUDE.md. */
export type IsWrittenDown = (text: string) => boolean;

function knownAs(store: Store, rule: Placement & { text: string }): Memory | undefined {
  // To ask for an approved rule in more places is a new request.
  return findRepeat(store, rule, (scope, status) => status !== "approved" || !isWider(rule.scope, scope));
}

function isForgotten(store: Store, text: string): boolean {
  return memoriesWithHash(store, wordingHashes(text)).includes(FORGOTTEN);
}

/** The memories with a quote from this session, oldest first. */
export function quotedInSession(store: Store, session: string | null): Memory[] {
  return selectMemories(store, "WHERE id IN (SELECT memory FROM evidence WHERE session IS ?) ORDER BY id", session);
}

/** The memory in which the agent has worded this very statement or, for an agent's report, the detector has. */
function otherWording(store: Store, said: Pick<Statement, "text" | "evidence">): Memory | undefined {
  const { session, reported } = said.evidence;
  const matches = quotedInSession(store, session).flatMap((memory) =>
    memory.evidence
      .filter((each) => each.session === session && (reported ? memory.source === "detector" : each.reported))
      .map((evidence) => ({ text: memory.text, evidence }))
      .map((held) => ({ memory, likeness: reported ? likeness(said, held) : likeness(held, said) })),
  );
  return matches.filter((match) => match.likeness > 0).sort((a, b) => b.likeness - a.likeness)[0]?.memory;
}

/** It is no repeat if it is the first, or if the memory rests on an agent's report of these words. */
function addStatement(store: Store, id: number, statement: Statement, isFirst: boolean): void {
  const { evidence, confidence, times_repeated, said_at, source } = getMemory(store, id);
  const { time, session } = statement.evidence;
  const report = evidence.find((each) => each.reported && overlaps(each.quote, cleanQuote(statement.quote)));
  if (report) store.db.run("DELETE FROM evidence WHERE memory = ? AND reported AND quote = ?", id, report.quote);
  addEvidence(store, id, statement.evidence);
  addHashes(store, [statement.hash, ...wordingHashes(statement.text)], id);
  const isRepeat = !isFirst && !(source === "agent" && evidence.every((each) => each.reported));
  const isNewSession = evidence.every((each) => each.session !== session);
  const worth =
    isRepeat && isNewSession ? Math.max(statement.confidence, SECOND_SESSION_CONFIDENCE) : statement.confidence;
  updateMemory(store, id, {
    confidence: isRepeat ? combineConfidence(confidence, worth) : Math.max(confidence, worth),
    times_repeated: times_repeated + Number(isRepeat),
    said_at: isFirst || time > said_at ? time : said_at,
  });
}

function queueCluster(
  store: Store,
  { best, members }: Cluster<Statement>,
  isWrittenDown: IsWrittenDown | undefined,
): { memory: Memory; isNew: boolean } | undefined {
  const widest = members.reduce((a, b) => (isWider(b.scope, a.scope) ? b : a));
  const placement = { scope: widest.scope, language: widest.language ?? null, project: store.project.key };
  const known =
    knownAs(store, { ...placement, text: best.text }) ??
    members.map((statement) => otherWording(store, statement)).find(Boolean);
  if (known?.status === "rejected" || (!known && members.some(({ text }) => isForgotten(store, text)))) {
    addHashes(
      store,
      members.map(({ hash }) => hash),
      known?.id ?? FORGOTTEN,
    );
    return undefined;
  }
  if (!known && placement.scope === "project" && isWrittenDown?.(best.text)) return undefined;
  if (known?.status === "pending" && isWider(placement.scope, known.scope)) updateMemory(store, known.id, placement);
  const memory =
    known ??
    insertMemory(store, {
      ...placement,
      text: best.text,
      status: "pending",
      source: "detector",
      confidence: best.confidence,
    });
  for (const statement of members) addStatement(store, memory.id, statement, !known && statement === best);
  return { memory, isNew: !known };
}

/** A faint statement leaves only a hash, and counts once another session has left the same. */
function ifStrongEnough(store: Store, statement: Statement): Statement | undefined {
  if (statement.confidence >= THRESHOLD) return statement;
  const rule = fingerprint(`${store.project.key}\n${ruleSignature(statement.text)}`);
  const session = statement.evidence.session ?? "";
  store.db.run("INSERT OR IGNORE INTO mentions VALUES (?, ?, ?)", rule, statement.hash, session);
  const isSaidElsewhere = store.db.get(
    "SELECT 1 FROM mentions WHERE rule = ? AND statement != ? AND session != ?",
    rule,
    statement.hash,
    session,
  );
  return isSaidElsewhere ? { ...statement, confidence: SECOND_SESSION_CONFIDENCE } : undefined;
}

/** Files statements from the store's project. One that was filed before changes nothing. */
export function queueStatements(store: Store, statements: Statement[], isWrittenDown?: IsWrittenDown): Queued {
  return store.write(() => {
    const behind = new Set<number>();
    const strong = statements.flatMap((statement) => ifStrongEnough(store, statement) ?? []);
    const fresh = [...new Map(strong.map((each) => [each.hash + each.text, each])).values()].filter(({ hash }) => {
      const ids = memoriesWithHash(store, [hash]);
      for (const id of ids) behind.add(id);
      return ids.length === 0;
    });
    // The same words about two languages are two rules.
    const groups = Map.groupBy(fresh, ({ language }) => language);
    const clusters = [...groups.values()].flatMap((group) => clusterCorrections(group));
    const filed = clusters.flatMap((cluster) => queueCluster(store, cluster, isWrittenDown) ?? []);
    for (const { memory } of filed) behind.add(memory.id);
    const added = filed.filter(({ isNew }) => isNew).length;
    return {
      pending: [...behind].filter((id) => findMemory(store, id)?.status === "pending"),
      added,
      strengthened: filed.length - added,
      candidates: strong.length,
      clusters: clusters.length,
    };
  });
}

export interface Report extends Omit<Placement, "project"> {
  text: string;
  quote: string;
  host: string | null;
  session: string | null;
}

/**
 * Queues a rule that an agent says it heard. Its wording replaces the detector's for the same words, but it cannot
 * strengthen a known rule: only the user's own words do.
 */
export function queueReport(store: Store, report: Report): { memory?: Memory; isNew: boolean } {
  const { scope, language, quote, host, session } = report;
  const rule = { text: ruleText(report.text), scope, language, project: store.project.key };
  const evidence = { quote, time: new Date().toISOString(), host, session, reported: true };
  return store.write(() => {
    const repeated = knownAs(store, rule);
    if (repeated || isForgotten(store, rule.text)) return { memory: repeated, isNew: false };
    const detected = otherWording(store, { text: rule.text, evidence });
    if (detected?.status === "pending")
      return { memory: updateMemory(store, detected.id, { ...rule, source: "agent" }), isNew: false };
    if (detected) return { memory: detected, isNew: false };
    const draft = { ...rule, confidence: REPORTED_CONFIDENCE, evidence: [evidence] };
    return { memory: insertMemory(store, { ...draft, status: "pending", source: "agent" }), isNew: true };
  });
}

/** Approves the proposals that reach `threshold`, and returns their ids. An agent's, or one in conflict, waits for review. */
export function approveConfident(store: Store, ids: number[], threshold: number | null): number[] {
  if (threshold === null || ids.length === 0) return [];
  return store.write(() =>
    ids.filter((id) => {
      const memory = getMemory(store, id);
      const passes = memory.status === "pending" && memory.source === "detector" && memory.confidence >= threshold;
      if (!passes || conflictsOf(store, memory).length > 0) return false;
      updateMemory(store, id, { status: "approved", approved_at: new Date().toISOString() });
      return true;
    }),
  );
}
