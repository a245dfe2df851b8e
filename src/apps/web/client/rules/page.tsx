import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../../../lib/text.ts";
import type { RulesView } from "../../views/rules.ts";
import { hrefOf } from "../shared/address.ts";
import { withQuery } from "../shared/api.ts";
import { Missing } from "../shared/missing.tsx";
import { Button, Empty, Heading, QueryBox, Trouble } from "../shared/parts.tsx";
import { useAnswer } from "../shared/polling.ts";
import { SteadyList } from "../shared/steady.tsx";
import { GuardRow } from "./guard.tsx";
import { MemoryRow, RetiredRow } from "./memory.tsx";
import { TeamRow } from "./team.tsx";

const PAGE_SIZE = 100;

const TABS = {
  memories: {
    label: "Yours",
    what: "memories",
    advice: 'Approve a proposal under Review, or run `tidemark memory add "Use pnpm, not npm"`.',
  },
  team: {
    label: "Team",
    what: "team rules",
    advice: "Share one of your rules, or write a list in `.tidemark/rules.md`. Everyone who clones gets them.",
  },
  guards: {
    label: "Guards",
    what: "guards",
    advice: "A guard refuses a command or an edit, or requires a check. Enforce a memory, or run `tidemark guard add`.",
  },
  retired: {
    label: "Rejected and replaced",
    what: "rejected or replaced rules",
    advice: "They are kept here, so that you can restore them.",
  },
};
type Tab = keyof typeof TABS;
const TAB_NAMES = Object.keys(TABS) as Tab[];

function rowsOf(view: RulesView, tab: Tab): { key: string | number; row: ComponentChildren }[] {
  if (tab === "team")
    return view.team.map((rule) => ({ key: `${rule.id} ${rule.paths}`, row: <TeamRow rule={rule} /> }));
  if (tab === "retired") return view.retired.map((each) => ({ key: each.id, row: <RetiredRow memory={each} /> }));
  if (tab === "guards")
    return view.guards.map((each) => ({ key: `${each.scope} ${each.id}`, row: <GuardRow guard={each} /> }));
  return view.memories.map((each) => ({ key: each.id, row: <MemoryRow memory={each} /> }));
}

function summaryOf(start: RulesView["start"] | undefined): string {
  if (!start?.left_out) return "What agents are told. A rule that you had to say again needs better words, or a guard.";
  const { left_out, rules } = start;
  return `${left_out} of ${plural(rules, "rule")} ${left_out === 1 ? "is" : "are"} left out at the start of a session, and told only when the work calls for them. A pinned rule comes first.`;
}

export function RulesPage({ tab: named, query = "" }: { tab?: string; query?: string }) {
  const tab = TAB_NAMES.find((name) => name === named) ?? "memories";
  const [limit, setLimit] = useState(PAGE_SIZE);
  const answer = useAnswer<RulesView>(withQuery("/rules", { q: query, limit }));
  const view = answer.data;
  const rows = view ? rowsOf(view, tab) : [];
  const { what, advice } = TABS[tab];
  return (
    <section>
      <Heading title="Memories">{summaryOf(view?.start)}</Heading>
      <QueryBox name="q" label="Search rules and guards" value={query} />
      <nav class="tabs" aria-label="Kinds of rule">
        {TAB_NAMES.map((name) => (
          <a
            key={name}
            href={hrefOf(name === "memories" ? [name] : ["memories", name], { q: query })}
            aria-current={name === tab ? "page" : undefined}
          >
            {TABS[name].label} <span class="total">{view?.counts[name]}</span>
          </a>
        ))}
      </nav>
      <Missing answer={answer} />
      {view?.problems.map((problem) => (
        <Trouble key={problem}>{problem}</Trouble>
      ))}
      <SteadyList
        key={`${tab} ${answer.path}`}
        class="card list"
        label={what}
        items={rows}
        keyOf={({ key }) => key}
        gone="No longer in this list."
      >
        {({ row }) => row}
      </SteadyList>
      {view &&
        rows.length === 0 &&
        (query ? <p class="muted aside">No {what} match.</p> : <Empty title={`No ${what} yet`} advice={advice} />)}
      {view && view.counts[tab] > rows.length && (
        <Button class="wide" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show more of the {view.counts[tab]}
        </Button>
      )}
    </section>
  );
}
