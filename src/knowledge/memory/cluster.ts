import { closeness, indexKeys, type Relation, relate, termWeights } from "./similarity.ts";
import { readStance, type Stance } from "./stance.ts";

export interface Cluster<T> {
  best: T;
  members: T[];
  confidence: number;
}

/**
 * Equal for trivial rewordings and different for opposites: "Use pnpm, not npm" gives "+pnpm -npm".
 * Its hash is stored, so a change to the word lists in stance.ts lets some forgotten rules be proposed again.
 */
export function ruleSignature(text: string): string {
  const { wanted, avoided, later } = readStance(text);
  const signed = (sign: string, terms: Set<string>): string[] => [...terms].map((term) => sign + term).sort();
  return [...signed("+", wanted), ...signed("-", avoided), ...signed(">", later)].join(" ");
}

/** The weaker statement counts half, because the detector tends to be wrong about the same words twice. */
export function combineConfidence(a: number, b: number): number {
  const strong = Math.max(a, b);
  return strong + ((1 - strong) * Math.min(a, b)) / 2;
}

/** An inverted index, so that a rule is compared only with those that share a term with it. */
function createIndex<T>(): { add(stance: Stance, entry: T): void; near(stance: Stance): Set<T> } {
  const postings = new Map<string, T[]>();
  return {
    add(stance, entry) {
      for (const key of indexKeys(stance)) {
        const entries = postings.get(key);
        if (entries) entries.push(entry);
        else postings.set(key, [entry]);
      }
    },
    near: (stance) => new Set(indexKeys(stance).flatMap((key) => postings.get(key) ?? [])),
  };
}

/** Groups the statements of each rule, most confident first. No cluster holds two rules that contradict each other. */
export function clusterCorrections<T extends { text: string; confidence: number }>(items: T[]): Cluster<T>[] {
  const rules = items.map((item) => ({ item, stance: readStance(item.text) }));
  rules.sort((a, b) => b.item.confidence - a.item.confidence);
  const weigh = termWeights(rules.map((rule) => rule.stance));
  const index = createIndex<{ cluster: Cluster<T>; head: Stance; wordings: Map<string, Stance> }>();
  const clusters: Cluster<T>[] = [];

  for (const { item, stance } of rules) {
    const home = [...index.near(stance)].find(
      ({ head, wordings }) =>
        relate(stance, head, weigh) === "repeat" &&
        [...wordings.values()].every((member) => relate(stance, member, weigh) !== "contradiction"),
    );
    if (home) {
      home.wordings.set(item.text, stance);
      home.cluster.members.push(item);
      home.cluster.confidence = combineConfidence(home.cluster.confidence, item.confidence);
    } else {
      const cluster = { best: item, members: [item], confidence: item.confidence };
      clusters.push(cluster);
      index.add(stance, { cluster, head: stance, wordings: new Map([[item.text, stance]]) });
    }
  }
  return clusters.sort((a, b) => b.confidence - a.confidence);
}

/** Finds the known rule that a new one repeats or, failing that, contradicts. */
export function createMatcher<T extends { text: string }>(
  known: T[],
): (text: string) => { item: T; relation: Relation } | undefined {
  const rules = known.map((item) => ({ item, stance: readStance(item.text) }));
  const weigh = termWeights(rules.map((rule) => rule.stance));
  const index = createIndex<(typeof rules)[number]>();
  for (const rule of rules) index.add(rule.stance, rule);

  return (text) => {
    const stance = readStance(text);
    let best: { item: T; relation: Relation } | undefined;
    let bestRank = -1;
    for (const rule of index.near(stance)) {
      const relation = relate(stance, rule.stance, weigh);
      if (!relation) continue;
      const rank = closeness(stance, rule.stance, weigh) + (relation === "repeat" ? 2 : 0);
      if (rank <= bestRank) continue;
      best = { item: rule.item, relation };
      bestRank = rank;
    }
    return best;
  };
}
