import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ProposalView } from "../../views/review.ts";
import { useChanges } from "../shared/changes.tsx";
import { useDialog } from "../shared/dialog.tsx";
import { useKeys } from "../shared/keys.ts";
import { Missing } from "../shared/missing.tsx";
import { Empty, Heading } from "../shared/parts.tsx";
import { useAnswer } from "../shared/polling.ts";
import { SteadyList } from "../shared/steady.tsx";
import { ProposalCard } from "./card.tsx";
import { approvalsFor, type Choice, othersFor } from "./choices.tsx";

const MOVES: Record<string, number> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

/** In the order in which they stand on the page. */
const cards = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>("article.proposal")];
const idOf = (card: HTMLElement | undefined): number | undefined => card && Number(card.dataset.id);

/** Whether the user can read what the card proposes. */
function isInView(card: HTMLElement): boolean {
  const { top = -1, bottom = 0 } = card.querySelector("h2")?.getBoundingClientRect() ?? {};
  return top >= 0 && bottom <= innerHeight;
}

function show(card: HTMLElement | undefined): void {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: card.offsetHeight > innerHeight ? "start" : "nearest" });
}

export function ReviewPage() {
  const answer = useAnswer<ProposalView[]>("/review");
  const items = answer.data ?? [];
  const { attempt } = useChanges();
  const open = useDialog();
  /** `next` takes over only when the user's own decision removes the card. */
  const [selection, setSelection] = useState<{ id?: number; next?: number }>();
  const wasByKey = useRef(false);
  const wanted = selection ? [selection.id, selection.next] : [items[0]?.id];
  const [selected] = wanted.flatMap((id) => items.find((item) => item.id === id) ?? []);

  useLayoutEffect(() => {
    if (!selected || selected.id === selection?.id) return;
    setSelection({ id: selected.id });
    if (wasByKey.current) show(cards().find((card) => idOf(card) === selected.id));
  });

  async function choose({ id }: ProposalView, { change, dialog }: Choice, isByKey = false): Promise<void> {
    if (!change) return open(dialog);
    const all = cards();
    const at = all.findIndex((card) => idOf(card) === id);
    wasByKey.current = isByKey;
    setSelection({ id, next: idOf(all[at + 1] ?? all[at - 1]) });
    if (!(await attempt(change))) setSelection((now) => (now?.id === id ? { id } : now));
  }

  useKeys((key) => {
    const all = cards();
    const at = all.findIndex((card) => idOf(card) === selected?.id);
    const [card, move] = [all[at], MOVES[key]];
    const choice = selected && [...approvalsFor(selected), ...othersFor(selected)].find((each) => each.key === key);
    if (move) show(card ? (all[at + move] ?? card) : (all.find(isInView) ?? all[0]));
    else if (card && selected && choice && isInView(card)) void choose(selected, choice, true);
    // A key never decides what the user cannot see: it brings the card back first.
    else if (choice) show(card);
    return Boolean(move ?? choice);
  });

  return (
    <section>
      <Heading title="Review">
        Rules found in your corrections. No agent is told one until you approve it. Move with j and k, and undo with u.
      </Heading>
      <Missing answer={answer} />
      <SteadyList class="stack" label="proposals" items={items} keyOf={({ id }) => id} gone="Decided.">
        {(item) => (
          <ProposalCard
            item={item}
            isSelected={item === selected}
            select={() => setSelection((now) => (now?.id === item.id ? now : { id: item.id }))}
            choose={(choice) => choose(item, choice)}
          />
        )}
      </SteadyList>
      {answer.data?.length === 0 && (
        <Empty
          title="Nothing to review"
          advice="When you correct an agent, the rule waits here after the session. `tidemark memory mine` looks through earlier sessions."
        />
      )}
    </section>
  );
}
