/** For `explain`: why each rule was or was not told to a session since its last compaction. */
import { digestsIn, type IndexBody } from "../../knowledge/rules/index-file.ts";
import { openIndexAtStart } from "../../knowledge/rules/open-at-start.ts";
import { withBody } from "../../knowledge/rules/rule-index.ts";
import { searchRules } from "../../knowledge/rules/search.ts";
import { readTellings, tells } from "../../knowledge/rules/told.ts";
import { digestOf, type Rule, repositoryRuleId } from "../../model/rule.ts";
import type { DeliveredBlock } from "../../session/deliveries.ts";
import type { Session } from "../../session/session.ts";
import { REASONS, wordingsIn } from "./telling.ts";

export interface RuleVerdict extends Rule {
  told: boolean;
  why: string;
}

function judge(body: IndexBody, session: Session, ahead: DeliveredBlock[], prompt: string | undefined): RuleVerdict[] {
  const tellings = readTellings(session, String(session.journal.state.cycle));
  const occasions = new Map(tellings.flatMap(({ rules }) => rules));
  const coming = wordingsIn(ahead);
  const atStart = body.part("start").flatMap(({ sections }) => sections.flatMap(({ items }) => items));
  const startDigests = new Set(atStart.map(({ text }) => digestOf(text)));
  const matches = searchRules(body, prompt ?? "");
  const commands = new Set(body.part("triggers").flatMap(({ places }) => places));

  return digestsIn(body.part("digests")).map((digest, place) => {
    const { loadedFrom, ...rule } = body.rule(place);
    const occasion = occasions.get(digest);
    const untold = (why: string): RuleVerdict => ({ ...rule, told: false, why });
    if (occasion && tells(occasion)) return { ...rule, told: true, why: `Told: ${REASONS[occasion]}` };
    if (coming.has(digest)) return untold("Would be told, as shown above");
    if (loadedFrom) return untold(`Not told: the agent reads it in ${loadedFrom}`);
    if (startDigests.has(digest)) return untold("Not told yet: it comes at the start, and after a compaction");
    if (rule.paths.length > 0) return untold("Not told: it waits for a file of its paths");
    if (matches.includes(place)) return untold("Not told: it bears on this prompt, but closer matches fill the block");
    const waitsFor = commands.has(place) ? "its command, or a prompt" : "a prompt";
    return untold(`Not told: the start had no room for it, so it waits for ${waitsFor} that bears on it`);
  });
}

function judgeMarkers(body: IndexBody, { workspace }: Session): RuleVerdict[] {
  const told = workspace.config["reinforcement.enabled"];
  const why = told
    ? "Told with each prompt, as its rank allows: it is a marker"
    : "Not told: reinforcement.enabled is off";
  return body.part("markers").map(({ text }) => {
    return { id: repositoryRuleId("marker", text), origin: "marker", text, paths: [], pinned: true, told, why };
  });
}

/** `ahead` is what the hooks would say next, to `prompt` if there is one. */
export async function explainRules(session: Session, ahead: DeliveredBlock[], prompt?: string): Promise<RuleVerdict[]> {
  const index = await openIndexAtStart(session);
  return (
    (index && withBody(index, (body) => [...judge(body, session, ahead, prompt), ...judgeMarkers(body, session)])) ?? []
  );
}
