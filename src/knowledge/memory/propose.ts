/** Turns sayings into proposals: a new rule is queued, and a known one is strengthened. */
import { type Cluster, clusterCorrections, combineConfidence } from "./cluster.ts";
import { isWider, type Memory, type Placement, plainForm, ruleText } from "./memory.ts";
import { conflictsOf, findRepeat } from "./related.ts";
import type { Saying } from "./sayings.ts";
import {
  addHashes as addMarks,
  FORGOTTEN,
  memoriesWithHash as markedBy,
  wordingHashes as wordingMarks,
} from "./store/hashes.ts";
import { addEvidence, cleanQuote, findMemory, getMemory, insertMemory, updateMemory } from "./store/rows.ts";
import type { Store } from "./store/store.ts";

/** An agent's word is not calibrated, so it gets a figure that claims nothing. */
const REPORTED_CONFIDENCE = 0.5;

export interface Queued {
  /** The ids of the pending memories that these sayings stand behind, queued now or earlier. */
  pending: number[];
  /** How many of those are new. */
  added: number;
  /** How many stored memories were said again. */
  strengthened: number;
  clusters: number;
}

function knownAs(store: Store, rule: Placement & { text: string }): Memory | undefined {
  // To ask for an approved rule in more places is a new request.
  return findRepeat(store, rule, (scope, status) => status !== "approved" || !isWider(rule.scope, scope));
}

function isForgotten(store: Store, text: string): boolean {
  return markedBy(store, wordingMarks(text)).includes(FORGOTTEN);
}

function overlaps(a: string, b: string): boolean {
  const [one, other] = [plainForm(cleanQuote(a)), plainForm(cleanQuote(b))];
  return one.includes(other) || other.includes(one);
}

/** Adds a saying to a memory. It is no repeat if it is the first, or if an agent has reported these very words. */
function hear(store: Store, id: number, saying: Saying, isFirst: boolean): void {
  const { evidence, confidence, times_repeated, said_at, source } = getMemory(store, id);
  const { time } = saying.evidence;
  const report = evidence.find((each) => each.reported && overlaps(each.quote, saying.quote));
  if (report) store.db.run("DELETE FROM evidence WHERE memory = ? AND reported AND quote = ?", id, report.quote);
  addEvidence(store, id, saying.evidence);
  addMarks(store, [saying.mark, ...wordingMarks(saying.text)], id);
  const isRepeat = !isFirst && !(source === "agent" && evidence.every((each) => each.reported));
  updateMemory(store, id, {
    confidence: isRepeat ? combineConfidence(confidence, saying.confidence) : Math.max(confidence, saying.confidence),
    times_repeated: times_repeated + Number(isRepeat),
    said_at: isFirst || time > said_at ? time : said_at,
  });
}

function queueCluster(
  store: Store,
  { best, members }: Cluster<Saying>,
): { memory: Memory; isNew: boolean } | undefined {
  const widest = members.reduce((a, b) => (isWider(b.scope, a.scope) ? b : a));
  const placement = { scope: widest.scope, language: widest.language ?? null, project: store.project.key };
  const known = knownAs(store, { ...placement, text: best.text });
  if (known?.status === "rejected" || (!known && members.some(({ text }) => isForgotten(store, text)))) {
    addMarks(
      store,
      members.map(({ mark }) => mark),
      known?.id ?? FORGOTTEN,
    );
    return undefined;
  }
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
  for (const saying of members) hear(store, memory.id, saying, !known && saying === best);
  return { memory, isNew: !known };
}

/** Files sayings from the store's project. One that was filed before changes nothing. */
export function queueSayings(store: Store, sayings: Saying[]): Queued {
  return store.write(() => {
    const behind = new Set<number>();
    const fresh = [...new Map(sayings.map((saying) => [saying.mark, saying])).values()].filter(({ mark }) => {
      const ids = markedBy(store, [mark]);
      for (const id of ids) behind.add(id);
      return ids.length === 0;
    });
    // The same words about two languages are two rules.
    const groups = Map.groupBy(fresh, (saying) => saying.language);
    const clusters = [...groups.values()].flatMap((group) => clusterCorrections(group));
    const filed = clusters.flatMap((cluster) => queueCluster(store, cluster) ?? []);
    for (const { memory } of filed) behind.add(memory.id);
    const added = filed.filter(({ isNew }) => isNew).length;
    return {
      pending: [...behind].filter((id) => findMemory(store, id)?.status === "pending"),
      added,
      strengthened: filed.length - added,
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

/** Queues a rule that an agent says it heard. It cannot strengthen a known one: only the user's own words do. */
export function queueReport(store: Store, report: Report): { memory?: Memory; isNew: boolean } {
  const { scope, language, quote, host, session } = report;
  const rule = { text: ruleText(report.text), scope, language, project: store.project.key };
  return store.write(() => {
    const memory = knownAs(store, rule);
    if (memory || isForgotten(store, rule.text)) return { memory, isNew: false };
    const evidence = [{ quote, time: new Date().toISOString(), host, session, reported: true }];
    const draft = { ...rule, confidence: REPORTED_CONFIDENCE, evidence };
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
