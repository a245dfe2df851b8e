import { lazy } from "./detect/patterns.ts";
import { differInInitiative } from "./initiative.ts";
import { canonicalLanguage } from "./memory.ts";
import { chooseRivals, contestsOf } from "./rivals.ts";
import { type Stance, stem } from "./stance.ts";

export type Relation = "repeat" | "contradiction";
export type Weigh = (term: string) => number;

const SAME = 0.84;
/** Two rules that each have a term of their own usually differ in their object, so they need far more in common. */
const SAME_DESPITE_SUBSTITUTION = 0.93;
/** Room for one more term beside a single shared one, even when the shared one is common. */
const OVERLAPPING = 0.6;

/** Words that rules add or drop without changing their meaning. */
const LIGHT = "file folder code add run suite project repo thing stuff branch directly manually hand new git command";
const LIGHT_WEIGHT = 0.3;

const lightTerms = lazy(() => new Set(LIGHT.split(" ").map(stem)));

/** "In Python", "Go files": the language that a rule is for, as against one that it chooses. */
const FOR_LANGUAGE =
  /\b(?:in|for|writing) (?:all |my )?(python|typescript|javascript|golang|go|rust|java|kotlin|swift|ruby|php|c\+\+|c#|ts|js|yaml|sql|bash)(?![\w+#-])|\b(python|typescript|javascript|go|rust|java|kotlin|swift|ruby|php|ts|js|yaml|sql|bash)(?::| (?:code|files|projects|tests|scripts)\b)/i;

function isLight(term: string): boolean {
  return lightTerms().has(term);
}

function isNumber(term: string): boolean {
  return /^\d+$/.test(term);
}

/** The keys under which a rule is indexed: two related rules always share one. */
export function indexKeys(stance: Stance): string[] {
  const terms = [...stance.wanted, ...stance.avoided];
  const heavy = terms.filter((term) => !isLight(term));
  const groups = [...contestsOf(stance).map(({ id }) => id), ...(heavy.some(isNumber) ? [-1] : [])];
  return [...new Set([...(heavy.length > 0 ? heavy : terms), ...groups.map((group) => ` ${group}`)])];
}

/** Inverse document frequency, damped so that a verdict changes little with the size of the collection. */
export function termWeights(stances: Stance[]): Weigh {
  const counts = new Map<string, number>();
  for (const { wanted, avoided } of stances) {
    for (const term of [...wanted, ...avoided]) counts.set(term, (counts.get(term) ?? 0) + 1);
  }
  return (term) => {
    const idf = 1 + Math.log((stances.length + 10) / ((counts.get(term) ?? 0) + 10));
    return Math.sqrt(idf) * (isLight(term) ? LIGHT_WEIGHT : 1);
  };
}

function cosine(a: Set<string>, b: Set<string>, weigh: Weigh): number {
  let shared = 0;
  let normA = 0;
  let normB = 0;
  for (const term of a) {
    const square = weigh(term) ** 2;
    normA += square;
    if (b.has(term)) shared += square;
  }
  if (shared === 0) return 0;
  for (const term of b) normB += weigh(term) ** 2;
  return shared / Math.sqrt(normA * normB);
}

function missingFrom(other: Set<string>, terms: Set<string>): string[] {
  return [...terms].filter((term) => !other.has(term) && !isLight(term));
}

function same(a: Set<string>, b: Set<string>, weigh: Weigh): boolean {
  const similarity = cosine(a, b, weigh);
  if (similarity < SAME) return false;
  const onlyA = missingFrom(b, a);
  const onlyB = missingFrom(a, b);
  if (onlyA.length === 0 || onlyB.length === 0) return true;
  return similarity >= SAME_DESPITE_SUBSTITUTION && [...onlyA, ...onlyB].every((term) => /^[a-z]+$/.test(term));
}

/** Whether `a` asks for the thing that `b` rules out. */
function defies(a: Stance, b: Stance, weigh: Weigh): boolean {
  if (b.avoided.size === 0) return false;
  const extra = missingFrom(b.wanted, a.wanted).filter((term) => !b.avoided.has(term));
  if (b.wanted.size === 0) {
    // "Don't add comments" rules out "add comments to every function", but not "comments go above the line".
    const sameVerb = b.avoided.size > 1 && [...a.wanted][0] === [...b.avoided][0];
    return same(a.wanted, b.avoided, weigh) || (sameVerb && isInstance(a.wanted, b.avoided, weigh));
  }
  if (missingFrom(a.wanted, b.avoided).length > 0) return false;
  return extra.length === 0 && cosine(a.wanted, b.avoided, weigh) > 0;
}

function isInstance(specific: Set<string>, general: Set<string>, weigh: Weigh): boolean {
  return missingFrom(specific, general).length === 0 && cosine(specific, general, weigh) >= OVERLAPPING;
}

/** "Under 80 characters" and "under 120 characters". */
function differsInNumber(a: Stance, b: Stance): boolean {
  const own = (ours: Stance, theirs: Stance): string[] =>
    missingFrom(theirs.wanted, ours.wanted).filter((term) => term !== "indent");
  return [own(a, b), own(b, a)].every((terms) => terms.length === 1 && terms.every(isNumber));
}

function differsInLanguage(a: Stance, b: Stance): boolean {
  const [one, other] = [a, b].map(({ text }) => FOR_LANGUAGE.exec(text)?.slice(1).find(Boolean));
  return one !== undefined && other !== undefined && canonicalLanguage(one) !== canonicalLanguage(other);
}

function reversesOrder(a: Stance, b: Stance): boolean {
  return a.later.size > 0 && b.later.size > 0 && ![...a.later].some((term) => b.later.has(term));
}

/** Either verb may be left out of a rule, but "write tests" is not "run tests". */
function differsInVerb(a: Stance, b: Stance): boolean {
  const verbs = ({ wanted, avoided }: Stance): string =>
    ["add", "run"].filter((verb) => wanted.has(verb) || avoided.has(verb)).join();
  return verbs(a) !== "" && verbs(b) !== "" && verbs(a) !== verbs(b);
}

function wantsAvoided(a: Stance, b: Stance): boolean {
  return [...b.avoided].some((term) => a.wanted.has(term));
}

/** How two rules stand to each other, if they are about the same thing. Symmetric. */
export function relate(a: Stance, b: Stance, weigh: Weigh): Relation | undefined {
  if (differsInLanguage(a, b)) return;
  if (chooseRivals(a, b, isLight) || differInInitiative(a, b)) return "contradiction";
  if (differsInVerb(a, b)) return;
  if (defies(a, b, weigh) || defies(b, a, weigh) || differsInNumber(a, b)) return "contradiction";
  const avoidSame = same(a.avoided, b.avoided, weigh);
  if (a.wanted.size + b.wanted.size === 0) return avoidSame && !reversesOrder(a, b) ? "repeat" : undefined;
  if (wantsAvoided(a, b) || wantsAvoided(b, a)) return;

  const elaborates = avoidSame && (isInstance(a.wanted, b.wanted, weigh) || isInstance(b.wanted, a.wanted, weigh));
  if (!elaborates && !same(a.wanted, b.wanted, weigh)) return;
  if (reversesOrder(a, b)) return "contradiction";
  return avoidSame || a.avoided.size === 0 || b.avoided.size === 0 ? "repeat" : undefined;
}

/** Cosine similarity of the whole rules, for choosing among several related ones. */
export function closeness(a: Stance, b: Stance, weigh: Weigh): number {
  return cosine(new Set([...a.wanted, ...a.avoided]), new Set([...b.wanted, ...b.avoided]), weigh);
}
