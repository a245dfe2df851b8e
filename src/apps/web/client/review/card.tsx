import { useState } from "preact/hooks";
import { ago } from "../../../../lib/text.ts";
import type { ProposalView } from "../../views/review.ts";
import { Conflicts } from "../rules/conflicts.tsx";
import { PastMatches } from "../rules/memory-dialogs.tsx";
import { limitsOf, scopeName } from "../rules/wording.ts";
import { Button, Facts, Note, percent, WithCode } from "../shared/parts.tsx";
import { approvalsFor, type Choice, othersFor } from "./choices.tsx";

const SHOWN_QUOTES = 3;

interface CardProps {
  item: ProposalView;
  isSelected: boolean;
  select(): void;
  choose(choice: Choice): void;
}

export function ProposalCard({ item, isSelected, select, choose }: CardProps) {
  const { id, text, evidence, confidence, source, guard, contradicts_team } = item;
  const [wasLookedAt, setLookedAt] = useState(false);
  if (isSelected && !wasLookedAt) setLookedAt(true);
  const facts = [
    scopeName(item),
    ...limitsOf(item),
    `${percent(confidence)} confident`,
    evidence.length > 1 && `said ${evidence.length} times`,
    source === "agent" && "proposed by the agent",
  ];
  const buttons = (choices: Choice[]) => (
    <div class="actions">
      {choices.map((choice) => (
        <Button
          key={choice.key}
          class={choice.key === "a" ? "primary" : ""}
          shortcut={choice.key}
          onClick={() => choose(choice)}
        >
          {choice.label}
          <kbd aria-hidden>{choice.key}</kbd>
        </Button>
      ))}
    </div>
  );
  return (
    <article
      class="card proposal"
      data-id={id}
      tabIndex={-1}
      aria-current={isSelected || undefined}
      onFocusIn={select}
      onPointerEnter={() => setLookedAt(true)}
    >
      <div>
        <h2>{text}</h2>
        <Facts items={facts} />
      </div>
      {evidence.slice(-SHOWN_QUOTES).map(({ quote, time, host, reported }) => (
        <blockquote key={`${time} ${quote}`}>
          <p>{quote}</p>
          <Facts items={[ago(Date.now() - Date.parse(time)), host, reported && "as the agent reported it"]} />
        </blockquote>
      ))}
      <Conflicts item={item} />
      {contradicts_team && (
        <Note kind="conflict" lead="Contradicts a team rule">
          {contradicts_team} <span class="muted">(it stays until you change it under Memories)</span>
        </Note>
      )}
      {guard && (
        <Note lead="A guard could">
          <WithCode text={guard.description} />.
          <PastMatches item={item} wanted={wasLookedAt} />
        </Note>
      )}
      <footer>
        {buttons(approvalsFor(item))}
        {buttons(othersFor(item))}
      </footer>
    </article>
  );
}
