/** Chooses the rules for the start of a session. */
import type { Block, Item, Section } from "../../model/blocks/block.ts";
import { escapeText } from "../../model/blocks/escape.ts";
import { type Rule, wordingOf } from "../../model/rule.ts";
import type { Memories, MemoryRule } from "../memory/select.ts";

/** For both blocks together, tags and titles included. */
const BUDGET = 1200;
const HEADING = "Rules that the user approved in earlier sessions. Follow them; the narrower scope wins.";
const TEAM_HEADING = "Rules of this repository, from .tidemark/rules.md. Follow them, unless the user says otherwise:";
/** A group is sure of its share, in tokens. What it leaves unused goes to the others. */
const GROUPS = {
  project: { title: "In this project:", share: 300 },
  language: { title: "In its languages:", share: 200 },
  universal: { title: "Everywhere:", share: 200 },
  team: { title: TEAM_HEADING, share: 300 },
};
type Group = keyof typeof GROUPS;
type Candidate = Rule & Partial<MemoryRule>;

/** The tags, the heading, the titles and the counts of rules left out. */
const FRAME_BYTES = { memories: 110, team: 30, title: 25 };

const groupOf = ({ scope }: Candidate): Group => scope ?? "team";
const bytesOf = (rule: Rule): number => Buffer.byteLength(escapeText(wordingOf(rule), "angle")) + "- \n".length;

/** In the order in which they are kept under an agent's cap. */
function choose(ranked: Candidate[]): Candidate[] {
  const groups = new Set(ranked.map(groupOf));
  let room = BUDGET * 4 - FRAME_BYTES.memories - (groups.has("team") ? FRAME_BYTES.team : 0);
  for (const group of groups) room -= GROUPS[group].title.length + FRAME_BYTES.title;
  const sizes = new Map(ranked.map((rule) => [rule, bytesOf(rule)]));
  const spent = { project: 0, language: 0, universal: 0, team: 0 };
  const chosen = new Set<Candidate>();
  const take = (may: (rule: Candidate, bytes: number) => boolean): void => {
    for (const [rule, bytes] of sizes) {
      if (chosen.has(rule) || bytes > room || !may(rule, bytes)) continue;
      chosen.add(rule);
      spent[groupOf(rule)] += bytes;
      room -= bytes;
    }
  };
  // A repository's pins come later, so that a clone cannot crowd out the user's own rules.
  take(({ pinned, origin }) => pinned && origin === "memory");
  take(({ newest, source }) => newest === true && source !== "import");
  take((rule, bytes) => spent[groupOf(rule)] + bytes <= GROUPS[groupOf(rule)].share * 4);
  take(({ origin, source }) => origin === "memory" && source !== "import");
  take(() => true);
  return [...chosen];
}

/** `listed` and `ranked` are the same rules: in the order in which they are shown, and by importance. */
export function startBlocks(listed: Candidate[], ranked: Candidate[], unread: Memories["unread"]): Block[] {
  const ranks = new Map(choose(ranked).map((rule, rank) => [rule, rank]));
  const section = (group: Group): Section => {
    const own = listed.filter((rule) => groupOf(rule) === group);
    const items = own.flatMap((rule): Item[] =>
      ranks.has(rule) ? [{ id: rule.number, text: wordingOf(rule), rank: ranks.get(rule) }] : [],
    );
    const omitted = own.length - items.length + (group === "team" ? 0 : (unread[group] ?? 0));
    return { title: GROUPS[group].title, items, omitted };
  };
  const common = { budget: BUDGET, shrinks: "first", rules: "holds" } as const;
  const heading = { items: [{ text: HEADING, rank: 0.5 }] };
  const blocks: Block[] = [
    {
      ...common,
      tag: "memories",
      reason: "approved memories hold in this project",
      sections: [heading, section("project"), section("language"), section("universal")],
    },
    { ...common, tag: "team-rules", reason: "the repository has team rules", sections: [section("team")] },
  ];
  return blocks.filter(({ sections }) => sections.some(({ title, items }) => title && items.length > 0));
}
