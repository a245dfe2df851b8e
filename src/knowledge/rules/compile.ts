/** From a project's rules to all that its index holds. Pure. */
import { longestLiteral } from "../../lib/glob.ts";
import type { Block } from "../../model/blocks/block.ts";
import { digestOf, type Rule, wordingOf } from "../../model/rule.ts";
import type { Memories, MemoryRule } from "../memory/select.ts";
import type { Marker } from "../team/markers.ts";
import { actionTriggers } from "./actions.ts";
import type { IndexedRule, Parts, Posting, Trigger } from "./index-file.ts";
import type { InstructionMatcher } from "./instructions.ts";
import { postingsOf } from "./postings.ts";
import { rankRules } from "./rank.ts";
import { startBlocks } from "./start.ts";
import { loadVocabulary } from "./vocabulary.ts";

const MAX_REPEATED = 5;
const MAX_GLOBS = 2000;

type Candidate = IndexedRule & Partial<MemoryRule>;

export interface CompiledRules {
  parts: Parts;
  /** The most important first. */
  rules: IndexedRule[];
  postings: Map<string, Posting[]>;
}

/** Of rules with the same words and paths, the first stands for all, and is pinned if any is. */
function distinct(rules: Candidate[]): Candidate[] {
  const groups = Map.groupBy(rules, (rule) => `${wordingOf(rule)} ${rule.paths}`);
  return [...groups.values()].map((same) => ({ ...(same[0] as Candidate), pinned: same.some(({ pinned }) => pinned) }));
}

function pathTriggers(rules: Candidate[]): Trigger[] {
  const globs = rules.flatMap(({ paths, loadedFrom }, place) =>
    loadedFrom ? [] : paths.map((glob) => ({ glob, place })),
  );
  return [...Map.groupBy(globs, ({ glob }) => glob)]
    .slice(0, MAX_GLOBS)
    .map(([glob, uses]) => ({ cue: longestLiteral(glob), glob, places: uses.map(({ place }) => place) }));
}

function holdsAnywhere({ paths, pinned, loadedFrom }: Candidate): boolean {
  return pinned || (paths.length === 0 && !loadedFrom);
}

/** The start blocks alone, without the work of a whole index. */
export function chooseForStart(memories: Memories, team: Rule[]): Block[] {
  const listed = distinct([...memories.rules, ...team]).filter(holdsAnywhere);
  return startBlocks(listed, rankRules(listed, loadVocabulary()), memories.unread);
}

export function compileRules(
  memories: Memories,
  team: Rule[],
  markers: Marker[] = [],
  inInstructions?: InstructionMatcher,
): CompiledRules {
  const vocabulary = loadVocabulary();
  const listed = distinct([...memories.rules, ...team]);
  for (const rule of listed) {
    const found = rule.pinned ? undefined : inInstructions?.(rule.text);
    if (found?.relation === "repeat") rule.loadedFrom = found.path;
  }
  const ranked = rankRules(listed, vocabulary);
  const placesOf = (test: (rule: Candidate) => boolean): number[] =>
    ranked.flatMap((rule, place) => (test(rule) ? place : []));
  const general = ranked.map((rule) => (holdsAnywhere(rule) ? rule : undefined));
  const start = startBlocks(listed.filter(holdsAnywhere), ranked.filter(holdsAnywhere), memories.unread);
  const atStart = new Set(
    start.flatMap(({ sections }) => sections.flatMap(({ items }) => items.map(({ text }) => text))),
  );
  const waiting = general.map((rule) => (rule && !atStart.has(wordingOf(rule)) ? rule : undefined));
  return {
    parts: {
      start,
      markers: markers.map(({ text, rank }) => ({ text, rank })),
      triggers: [...pathTriggers(ranked), ...actionTriggers(waiting)],
      pinned: placesOf(({ pinned }) => pinned),
      repeated: placesOf((rule) => !rule.pinned && holdsAnywhere(rule) && Boolean(rule.times_repeated)).slice(
        0,
        MAX_REPEATED,
      ),
      digests: ranked.map((rule) => digestOf(wordingOf(rule))).join(""),
    },
    rules: ranked.map(({ id, origin, text, paths, pinned, number, language, loadedFrom }) => {
      return { id, origin, text, paths, pinned, number, language, loadedFrom };
    }),
    postings: postingsOf(
      general.map((rule) => rule?.text ?? ""),
      vocabulary,
    ),
  };
}
