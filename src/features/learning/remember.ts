/** `remember: TEXT` and `remember`: the two ways in which a prompt approves a rule. */
import { scopeOf } from "../../knowledge/memory/detect/scope.ts";
import { canonicalLanguage, type Memory, ruleText, scopeKey } from "../../knowledge/memory/memory.ts";
import { place, type ScopeChoice } from "../../knowledge/memory/placement.ts";
import { findRepeat, findTwin } from "../../knowledge/memory/related.ts";
import { addHashes } from "../../knowledge/memory/store/hashes.ts";
import { addEvidence, findMemory, insertMemory, updateMemory } from "../../knowledge/memory/store/rows.ts";
import { type Store, withStore } from "../../knowledge/memory/store/store.ts";
import { addMemory, approveMemory, type Decision } from "../../knowledge/rules/decisions.ts";
import { recordTelling, type Telling } from "../../knowledge/rules/told.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import { withoutPrivate } from "../../lib/redact.ts";
import { clip, plural } from "../../lib/text.ts";
import { type Block, lines } from "../../model/blocks/block.ts";
import { digestOf, wordingOf } from "../../model/rule.ts";
import { isBareRemember, type StatedRule, statedHash, statedRules } from "../../session/remember-prompt.ts";
import { isScripted } from "../../session/scripted.ts";
import { LANGUAGES } from "../../workspace/language.ts";
import type { Feature, HookContext, Outcome } from "../feature.ts";
import { propose } from "../rules/proposals.ts";
import { listenerOf } from "../rules/telling.ts";
import { LONGEST_OFFER, mention, offer, offerProposals, scopeName, wordingKey } from "./offer.ts";
import { LEARNING } from "./state.ts";

const BUDGET = 250;
const MAX_LOCK_WAIT_MS = 1000;
const ECHOED_LENGTH = 120;

const DOUBTS = {
  temporary: "it sounds temporary",
  question: "it is a question",
  pasted: "a prompt this long may have been pasted",
};

function tellAgent(...texts: string[]): Block {
  return {
    tag: "remembered",
    budget: BUDGET,
    reason: 'the prompt starts with "remember"',
    sections: [lines(...texts)],
  };
}

function scopeChoice(text: string): ScopeChoice {
  const { scope, language } = scopeOf(text, "");
  if (!language) return { scope };
  return LANGUAGES.includes(canonicalLanguage(language)) ? { language } : {};
}

/** One line for the user, with the scope, what the rule displaced or contradicts, and how to undo it. */
function confirmation(decisions: Decision[]): string {
  const memories = decisions.map(({ memory }) => memory);
  const [first, ...more] = memories;
  const what = more.length > 0 ? plural(memories.length, "rule") : `"${clip(first?.text ?? "", ECHOED_LENGTH)}"`;
  const stop = /[.!?]"$/.test(what) ? "" : ".";
  const replaced = decisions.flatMap((decision) => decision.replaced);
  const opposed = decisions.flatMap(({ conflicts }) => conflicts);
  const guards = decisions.flatMap(({ removed_guards }) => removed_guards);
  const isGuarded = decisions.some(({ opposed_guards }) => opposed_guards.length > 0);
  return [
    `Remembered for ${[...new Set(memories.map(scopeName))].join(" and ")}: ${what}${stop}`,
    `Undo: tidemark memory forget ${memories.map(({ id }) => id).join(" ")}.`,
    replaced.length > 0 && `It replaces ${mention(replaced)}${guards.length > 0 ? ", and its guard" : ""}.`,
    opposed.length > 0 &&
      `It contradicts ${mention(opposed)}, which still holds${isGuarded ? ", as does its guard" : ""}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The agent reads these rules in the prompt or beside it, so the `<rules>` block need not repeat them. */
function markTold(context: HookContext, decisions: Decision[]): void {
  const wordings = decisions.map(({ memory }) => wordingOf({ ...memory, language: memory.language ?? undefined }));
  const rules = wordings.map((wording): Telling["rules"][number] => [digestOf(wording), "new"]);
  recordTelling(context, listenerOf(context), { tag: "remembered", rules });
}

function approveOffered(store: Store, context: HookContext): Outcome {
  const { journal } = context;
  const seen = journal.get(LEARNING).offered.flatMap(({ id, key }) => {
    const memory = findMemory(store, id);
    return memory && wordingKey(memory) === key && ["pending", "approved"].includes(memory.status) ? memory : [];
  });
  const decisions = seen.map(({ id }) => approveMemory(store, id));
  journal.set(LEARNING, { offered: [] });
  markTold(context, decisions);
  if (decisions.length === 0)
    return { notice: offerProposals(store, context) ?? 'No rule waits here. "remember: TEXT" stores one.' };
  return {
    notice: confirmation(decisions),
    block: tellAgent(
      "With this prompt the user approved a rule, and tidemark has stored it. Follow it, and answer in a few words.",
      ...decisions.map(({ memory }) => `- ${memory.text}`),
      ...decisions.flatMap(({ replaced }) => replaced.map(({ text }) => `No longer holds: ${text}`)),
    ),
  };
}

/** Keeps the user's wording. A proposal that says the same becomes this rule, so that it does not wait beside it. */
function storeStated(store: Store, stated: StatedRule, { host, id: session }: HookContext): Memory {
  const rule = { text: ruleText(stated.text), ...place(store, scopeChoice(stated.text)) };
  const waiting = findRepeat(store, rule, (scope, status) => scope === rule.scope && status === "pending");
  const twin = findTwin(store, rule.text, scopeKey(rule));
  if (waiting && !twin) updateMemory(store, waiting.id, { ...rule, source: "user" });

  const memory =
    findTwin(store, rule.text, scopeKey(rule)) ?? insertMemory(store, { ...rule, status: "pending", source: "user" });
  const { id } = memory;
  addEvidence(store, id, {
    quote: stated.text,
    time: new Date().toISOString(),
    host: host.name,
    session,
    reported: false,
  });
  addHashes(store, [statedHash(session, stated)], id);
  return memory;
}

function storeRules(store: Store, rules: StatedRule[], context: HookContext): Outcome {
  const { journal } = context;
  const approved: Decision[] = [];
  const waiting: Memory[] = [];
  for (const rule of rules) {
    const memory = storeStated(store, rule, context);
    if (rule.doubt && memory.status !== "approved") waiting.push(updateMemory(store, memory.id, { status: "pending" }));
    else approved.push(addMemory(store, memory.text, scopeChoice(rule.text)));
  }
  markTold(context, approved);
  const said = approved.length > 0 ? [confirmation(approved)] : [];

  const replacing = approved.filter(({ memory, conflicts }) => conflicts.some(({ scope }) => scope === memory.scope));
  if (waiting.length > 0) {
    const doubt = DOUBTS[rules.find((rule) => rule.doubt)?.doubt ?? "temporary"];
    const list = waiting.map((memory) => `"${memory.text}" for ${scopeName(memory)}`).join("; ");
    const question = `Left pending, since ${doubt}: ${list}.`;
    const fits = [...said, question].join(" ").length <= LONGEST_OFFER;
    offer(journal, fits ? waiting : []);
    said.push(fits ? `${question} Reply "remember" to keep it.` : `Left for "tidemark memory review", since ${doubt}.`);
  } else {
    offer(
      journal,
      replacing.map(({ memory }) => memory),
    );
    if (replacing.length > 0) said.push('Reply "remember" to replace that one.');
  }
  const state = waiting.length > 0 ? "It waits for the user's confirmation" : "It is stored for later sessions";
  return {
    notice: said.join(" "),
    block: tellAgent(`tidemark has the rule in this prompt. ${state}, so do not save it again. Follow it.`),
  };
}

export const remember: Feature<"prompt"> = {
  name: "remember",
  async run(context) {
    const { event, workspace } = context;
    if (event.automatic || isScripted(context)) return undefined;
    const rules = statedRules(event.text);
    const isBare = isBareRemember(event.text);
    if (rules.length === 0 && !isBare) return undefined;
    if (context.host.isRelayed?.(event)) return { notice: "Not remembered: a command or a schedule made this prompt." };
    if (!workspace.config["memory.enabled"]) return { notice: "Not remembered: memory.enabled is off here." };
    const open = withoutPrivate(event.text);
    if (rules.some(({ text }) => open !== event.text && !open.includes(text)))
      return { notice: "Not remembered: private text is never stored." };
    // A rewind since the offer takes its proposal back, and only the transcript shows one.
    if (isBare && !workspace.home.readOnly) await propose([context], context.deadline);
    try {
      const work = (store: Store): Outcome =>
        isBare ? approveOffered(store, context) : storeRules(store, rules, context);
      return withStore(workspace, (store) => store.write(() => work(store)), { busyMs: MAX_LOCK_WAIT_MS });
    } catch (error) {
      // The user must not go on in the belief that the rule is kept.
      if (!(error instanceof UserError)) context.log(`remember: ${messageOf(error)}`);
      return { notice: `Not remembered: ${messageOf(error)}` };
    }
  },
};
