/** `memory_context`: the start context or a search, within the session's allowance. */

import { lastSessionBlock } from "../../features/continuity/last-session.ts";
import { loadStartRules } from "../../features/rules/memories.ts";
import { searchMemories } from "../../knowledge/memory/queries.ts";
import { recordShown } from "../../knowledge/memory/store/side-files.ts";
import { withStore } from "../../knowledge/memory/store/store.ts";
import { openIndex } from "../../knowledge/rules/open.ts";
import { withBody } from "../../knowledge/rules/rule-index.ts";
import { searchRules } from "../../knowledge/rules/search.ts";
import { number } from "../../lib/shape.ts";
import { countTokens, plural } from "../../lib/text.ts";
import type { Block, Item } from "../../model/blocks/block.ts";
import { fitBlocks, joinBlocks } from "../../model/blocks/fit.ts";
import { wordingOf } from "../../model/rule.ts";
import { findEarlierWork } from "../../session/earlier.ts";
import { slice } from "../../session/slices.ts";
import type { Caller } from "./caller.ts";

const START_TOKENS = 2000;
/** Less than this holds no useful answer. */
const LEAST_TOKENS = 40;
const MAX_MATCHES = 200;
const CARRY_ON = "Please carry on with what you have, or ask the user.";

const SPENT = { queries: number, starts: number, tokens: number };
const ALLOWANCE = slice("allowance", "session", SPENT);
/** Subagents share an allowance of their own, so that they cannot use up their parent's. */
const SUBAGENT_ALLOWANCE = slice("subagent-allowance", "session", SPENT);

function used({ journal, subagent }: Caller, counter: keyof typeof SPENT): number {
  return journal.get(subagent ? SUBAGENT_ALLOWANCE : ALLOWANCE)[counter];
}

function spend({ journal, subagent }: Caller, counter: keyof typeof SPENT, by: number): void {
  journal.add(subagent ? SUBAGENT_ALLOWANCE : ALLOWANCE, { [counter]: by });
}

function deliver(caller: Caller, blocks: Block[], tokens: number): string {
  const fitted = fitBlocks(blocks, "angle", tokens * 4);
  const text = joinBlocks(fitted);
  spend(caller, "tokens", countTokens(text));
  recordShown(
    caller.workspace.home,
    fitted.flatMap(({ shownIds }) => shownIds),
  );
  return text;
}

function tokensLeft(caller: Caller): number {
  return caller.workspace.config["memory.session_tokens"] - used(caller, "tokens");
}

export async function startContext(caller: Caller): Promise<string> {
  const { config } = caller.workspace;
  const queriesLeft = Math.max(0, config["memory.max_queries"] - used(caller, "queries"));
  // Asking for it again must not cost the queries their share.
  const kept = used(caller, "starts") > 0 ? queriesLeft * config["memory.query_tokens"] : 0;
  const tokens = Math.min(START_TOKENS, tokensLeft(caller) - kept);
  if (tokens < LEAST_TOKENS) return `This session has had its allowance of start context. ${CARRY_ON}`;
  spend(caller, "starts", 1);
  const blocks = [
    config["last_session.enabled"] ? lastSessionBlock(findEarlierWork(caller, caller)) : undefined,
    ...(await loadStartRules(caller)),
  ].flatMap((block) => block ?? []);
  return deliver(caller, blocks, tokens) || "Nothing is remembered for this project yet.";
}

async function teamRulesFor(caller: Caller, query: string): Promise<Item[]> {
  const index = await openIndex(caller);
  const found = index && withBody(index, (body) => searchRules(body, query).map((place) => body.rule(place)));
  return (found ?? []).flatMap((rule) => (rule.origin === "team" ? { text: wordingOf(rule) } : []));
}

export async function queryContext(caller: Caller, query: string): Promise<string> {
  const { config } = caller.workspace;
  const limit = config["memory.max_queries"];
  if (used(caller, "queries") >= limit)
    return `This session has reached its limit of ${plural(limit, "memory query", "memory queries")}. ${CARRY_ON}`;
  if (tokensLeft(caller) < LEAST_TOKENS)
    return `This session has reached its limit of ${config["memory.session_tokens"]} tokens of memory. ${CARRY_ON}`;
  const matches = withStore(caller.workspace, (store) =>
    searchMemories(store, query, { reach: "here", limit: MAX_MATCHES }),
  );
  spend(caller, "queries", 1);
  const budget = Math.min(config["memory.query_tokens"], tokensLeft(caller));
  const items = matches.map(({ id, text, scope, language, paths }) => {
    return { id, text: `${text} (${[language ?? scope, ...paths].join(", ")})` };
  });
  const team = await teamRulesFor(caller, query);
  const sections = [
    { title: "Approved rules that match, best first:", items },
    { title: "This repository's rules that match:", items: team },
  ];
  const text = deliver(caller, [{ tag: "memories", budget, reason: "a query", sections }], budget);
  return (
    text ||
    (items.length + team.length > 0 ? "The matching rules are too long for this answer." : "No approved rule matches.")
  );
}
