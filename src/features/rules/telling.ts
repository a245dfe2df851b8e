/** Puts rules into blocks, and keeps track of what each context has been told. */
import { recordShown } from "../../knowledge/memory/store/side-files.ts";
import type { IndexBody } from "../../knowledge/rules/index-file.ts";
import { isTold, type Occasion, recordTelling } from "../../knowledge/rules/told.ts";
import { flag, listOf, number, optional, text } from "../../lib/shape.ts";
import type { Block, Item } from "../../model/blocks/block.ts";
import { digestOf, type RuleOrigin, wordingOf } from "../../model/rule.ts";
import { slice } from "../../session/slices.ts";
import type { HookContext } from "../feature.ts";

export const RULES = slice("rules", "cycle", {
  /** The revision of the rules that the agent's knowledge dates from. */
  revision: text,
  /** The identity of the memory store at that time. */
  store: text,
  /** The digests of told rules that went with a lost store. The user has not withdrawn them. */
  lost: listOf(text),
  /** Pinned or withdrawn rules may still have to be told. */
  owed: flag,
  /** The context's size when the most important rules were last told. */
  remindedAt: optional(number),
  /** The cues whose rules have all been told. */
  spentCues: listOf(text),
  subagents: number,
  /** How often a rewind has made rules due again. */
  rewinds: number,
});

const BUDGET = 250;
const TITLES = {
  withdrawn: "No longer rules; stop following them:",
  memory: "The user's rules:",
  team: "This repository's rules:",
};
const TAG_BYTES = "<rules>\n</rules>".length;

/** One line of a block, and what is recorded once the agent has it. */
export interface Line {
  group: RuleOrigin | "withdrawn";
  text: string;
  digest: string;
  occasion: Occasion;
  /** The short id of its memory. */
  number?: number;
}

/** A subagent's events carry no id of its own, so those that run side by side count as the latest one. */
export function listenerOf({ journal, event }: HookContext): string {
  return event.subagent ? `${journal.state.cycle}.${journal.get(RULES).subagents}` : String(journal.state.cycle);
}

/** For a block whose items' ids are places in `lines`. */
export function recording(context: HookContext, tag: string, lines: Line[]): (ids: number[]) => void {
  return (ids) => {
    const shown = lines.filter((_, place) => ids.includes(place));
    recordTelling(context, listenerOf(context), {
      tag,
      rules: shown.map(({ digest, occasion }) => [digest, occasion]),
    });
    recordShown(
      context.workspace.home,
      shown.flatMap((line) => line.number ?? []),
    );
  };
}

/** The list items of rendered blocks, by digest. */
export function wordingsIn(blocks: { text: string }[]): Map<string, string> {
  const items = blocks.flatMap(({ text }) => text.split("\n").filter((line) => line.startsWith("- ")));
  const wordings = items.map((line) => line.slice(2).replaceAll("&lt;", "<").replaceAll("&#91;", "["));
  return new Map(wordings.map((wording) => [digestOf(wording), wording]));
}

/** Gathers a `<rules>` block. What is offered first is kept, and a rule that does not fit waits for another event. */
export class RulesDraft {
  readonly lines: Line[] = [];
  private bytes = TAG_BYTES;
  private readonly context: HookContext;
  /** The digests of the rules that other blocks of this answer tell. */
  private readonly beside = new Set<string>();

  constructor(context: HookContext) {
    this.context = context;
  }

  leaveOut(blocks: Block[]): void {
    for (const { items } of blocks.flatMap(({ sections }) => sections))
      for (const item of items) this.beside.add(digestOf(item.text));
  }

  /** Whether it fits within `tokens`, with all that the block holds so far. */
  add(line: Line, tokens = BUDGET): boolean {
    const title = this.lines.some(({ group }) => group === line.group) ? "" : titleOf(line.group);
    const size = Buffer.byteLength(`${title && `${title}\n`}- ${line.text.replaceAll("<", "&lt;")}\n`);
    if (this.bytes + size > tokens * 4) return false;
    this.bytes += size;
    this.lines.push(line);
    this.beside.add(line.digest);
    return true;
  }

  /** Adds the rules at these places that are still to be told, and answers whether all of them fitted. */
  offer(index: IndexBody, places: number[], occasion: Occasion, tokens = BUDGET): boolean {
    if (places.length === 0) return true;
    const listener = listenerOf(this.context);
    for (const place of places) {
      const digest = index.digest(place);
      if (this.beside.has(digest) || (occasion !== "reminder" && isTold(this.context, listener, digest))) continue;
      const rule = index.rule(place);
      const line = { group: rule.origin, text: wordingOf(rule), digest, occasion, number: rule.number };
      // One that even an empty block cannot hold must not keep the others back.
      if (!this.add(line, tokens) && this.lines.length > 0) return false;
    }
    return true;
  }

  block(): Block | undefined {
    if (this.lines.length === 0) return undefined;
    const groups = ["withdrawn", "memory", "team"] as const;
    const lines = groups.flatMap((each) => this.lines.filter(({ group }) => group === each));
    const itemsOf = (each: Line["group"]): Item[] =>
      lines.flatMap(({ group, text }, id) => (group === each ? { text, id } : []));
    return {
      tag: "rules",
      budget: BUDGET,
      reason: [...new Set(lines.map(({ occasion }) => REASONS[occasion]))].join("; "),
      sections: groups.map((group) => ({ title: TITLES[group], items: itemsOf(group) })),
      delivered: recording(this.context, "rules", lines),
    };
  }
}

function titleOf(group: Line["group"]): string {
  return TITLES[group === "marker" ? "team" : group];
}

/** For `explain`. */
export const REASONS: Record<Occasion, string> = {
  start: "the session started",
  prompt: "it shares words with the prompt or the work in hand",
  file: "the agent came to a file of its paths",
  action: "its command is about to be used",
  pinned: "it is pinned",
  new: "it was added or changed during the session",
  reminder: "the context has grown since it was told",
  withdrawn: "it was changed or removed during the session",
  undone: "the turn that told it was taken back",
};
