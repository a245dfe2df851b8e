import { lazy } from "./detect/patterns.ts";

/** What a rule asks for and what it rules out, in normalised terms. */
export interface Stance {
  text: string;
  wanted: Set<string>;
  avoided: Set<string>;
  /** For "X before Y" and "Y after X": the terms of Y. */
  later: Set<string>;
}

const LONGEST_TEXT = 2000;

const FILLER = `a an the and or to of in on at for from with by as into via is are be been it its this that these those
  i we you our your my me us they them their please always ever just also should must shall will would can could do does
  did use using used prefer preferred want need needs have has make sure remember now going forward every each any all
  time when whenever if so then only anymore again here there stick go keep rather over really let`;
const NEGATIONS = "not never no avoid avoiding stop without nor skip skipping forget omit exclude forbidden banned";
const SYNONYMS = `edit modify touch change alter|folder directory dir|delete remove|repo repository|doc documentation|
  config configuration|dependency dep|run execute|typescript ts|javascript js|lint linter|format formatter|
  add write include put|indent indentation|short brief concise|reply answer response respond`;

interface Lexicon {
  filler: Set<string>;
  negations: Set<string>;
  synonyms: Map<string, string>;
}

const lexicon = lazy((): Lexicon => {
  const synonyms = new Map<string, string>();
  for (const group of SYNONYMS.split("|")) {
    const stems = group.trim().split(" ").map(stem);
    for (const word of stems) synonyms.set(word, stems[0] ?? word);
  }
  return { filler: new Set(FILLER.split(/\s+/)), negations: new Set(NEGATIONS.split(" ")), synonyms };
});

/** Folds inflections together: "commits", "committed" and "committing" give "commit". Paths and flags stay whole. */
export function stem(word: string): string {
  if (word.length < 4 || /[^a-z]/.test(word)) return word;
  const singular = word.replace(/ies$/, "y").replace(/([^su])s$/, "$1");
  const base = singular.replace(/^(.{3,})(?:ing|ed)$/, "$1");
  return base.length < 4 ? base : base.replace(/e$/, "").replace(/^(.{2,})([^sl])\2$/, "$1$2");
}

function tokenise(text: string): string[] {
  const plain = text
    .slice(0, LONGEST_TEXT)
    .toLowerCase()
    .replace(/[’‘]/g, "'")
    .replace(/\b(?:\w{2,6}n't|dont|cannot|no longer)\b/g, "not")
    .replace(
      /(\bis|\bare|'s|\bnot) (?:fine|ok|okay|alright|acceptable|permitted)(?= to\b| now\b|[.!]?$)/g,
      "$1 allowed",
    )
    .replace(/\b(?:feel free to|you may)\b/g, "")
    .replace(/'(?:s|re|ll|ve|d|m)\b/g, "")
    .replace(/^\s*no[,.!]/, "")
    .replace(/\bforce[- ]?push(?:es|ed|ing)?\b/g, "force_push")
    .replace(/\bleave (?:out|off)\b/g, "omit")
    .replace(/\bpull requests?\b|\bprs\b/g, "pr")
    .replace(/\b(?:instead of|rather than|in place of)\b/g, "~")
    .replace(/\b((?:prefer|favou?r|use|choose)\b[^,;]{1,80}?) over\b/g, "$1 ~")
    .replace(/\b(prefer (?!to )[^,;~]{1,40}?) to\b(?![^,;]{0,80}~)/g, "$1 ~");
  const tokens = plain.match(/[\p{L}\p{N}_.*/@#+-]+|[,;:~—()]/gu) ?? [];
  return tokens.flatMap((token) => {
    const word = token.replace(/^\.\/|[./*]{1,4}$/g, "");
    const parts = /^[a-z]+(?:-[a-z]+)+$/.test(word) ? word.split("-") : [word];
    return token.endsWith(".") || word === "-" ? [...parts, ";"] : parts;
  });
}

/** "Don't use npm, use pnpm" and "use pnpm instead of npm" both want pnpm and avoid npm. */
export function readStance(text: string): Stance {
  const { filler, negations, synonyms } = lexicon();
  const stance: Stance = { text: text.slice(0, LONGEST_TEXT), wanted: new Set(), avoided: new Set(), later: new Set() };
  const tokens = tokenise(text);
  let clause: string[] = [];
  let negated = false;
  let contrast = false;
  let later = false;
  const move = (terms: string[], from: Set<string>, to: Set<string>): void => {
    for (const term of terms) if (from.delete(term)) to.add(term);
  };

  for (const [at, token] of tokens.entries()) {
    const next = tokens[at + 1] ?? "";
    if (token === "because" || token === "since") break;
    if (/^(?:[,;:—()]|but|instead)$/.test(token)) {
      // "Never use npm, yarn or bun" is one list.
      const listGoesOn = token === "," && tokens.slice(at + 1, at + 4).some((word) => word === "or" || word === ",");
      if (listGoesOn && negated && !contrast && !filler.has(next)) continue;
      negated = contrast = later = false;
      clause = [];
    } else if (negated && !contrast && /^(?:without|until|unless|before)$/.test(token)) {
      // "Never commit without testing" is "test before committing".
      move(clause, stance.avoided, stance.wanted);
      for (const term of clause) stance.later.add(term);
      negated = false;
    } else if (token === "~" || negations.has(token)) {
      const doubled: boolean = negated && /^(?:forget|omit|skip|skipping|stop)$/.test(token);
      const aboutSubject = /^(?:forbidden|banned)$/.test(token) || (token === "not" && /^(?:be|allowed)$/.test(next));
      if (aboutSubject || (token === "never" && next === "be")) move(clause, stance.wanted, stance.avoided);
      contrast = !aboutSubject && clause.length > 0 && !negated;
      negated = !doubled;
    } else if (token === "before") {
      later = true;
    } else if (token === "after") {
      for (const term of clause) stance.later.add(term);
    } else if ((contrast && /^(?:in|for|when)$/.test(token)) || (token === "and" && /^(?:use|always)$/.test(next))) {
      negated = contrast = false;
    } else if (/[\p{L}\p{N}]/u.test(token) && token !== "allowed" && !isFiller(token, tokens[at - 1], filler)) {
      const term = synonyms.get(stem(token)) ?? stem(token);
      (negated ? stance.avoided : stance.wanted).add(term);
      if (later) stance.later.add(term);
      clause.push(term);
    }
  }
  // In "single quotes, not double quotes", quotes are the topic rather than the thing ruled out.
  for (const term of stance.wanted) stance.avoided.delete(term);
  // A rule made only of small words still has to repeat itself.
  if (stance.wanted.size + stance.avoided.size === 0)
    stance.wanted.add(tokens.filter((token) => token !== ";").join("_"));
  return stance;
}

/** "any", "let", "go" and "make" are also things that a rule can be about. */
function isFiller(word: string, previous: string | undefined, filler: Set<string>): boolean {
  const named = /^(?:any|let|go|make)$/.test(word) && /^(?:use|using|avoid|prefer|~|in)$/.test(previous ?? "");
  return filler.has(word) && !named;
}
