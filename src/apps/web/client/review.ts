import type { PastMatch } from "../../../knowledge/guards/offer.ts";
import type { ReviewItem } from "../../../knowledge/rules/review.ts";
import { ago, plural } from "../../../lib/text.ts";
import { api, attempt, latestOnly } from "./api.ts";
import { button, el, empty, facts, fill, heading, withCode } from "./dom.ts";
import { announce, editMemory, scopeName } from "./forms.ts";
import type { View } from "./view.ts";

const SHOWN_QUOTES = 3;
const MOVES: Record<string, number> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

interface Choice {
  key: string;
  label: string;
  run(): unknown;
}

function details({ evidence, conflicts, guard }: ReviewItem): HTMLElement[] {
  const quotes = evidence
    .slice(-SHOWN_QUOTES)
    .map(({ quote, time, host, reported }) =>
      el(
        "blockquote",
        "",
        el("p", "", quote),
        facts(ago(Date.now() - Date.parse(time)), host, reported && "as the agent reported it"),
      ),
    );
  return [
    ...quotes,
    ...conflicts.map(({ text, status }) =>
      el(
        "p",
        "note conflict",
        el("strong", "", status === "approved" ? "Contradicts a memory " : "Contradicts a proposal "),
        text,
      ),
    ),
    ...(guard
      ? [
          el(
            "p",
            "note offer",
            el("strong", "", "A guard could "),
            ...withCode(guard.description),
            ". ",
            el("span", "past"),
          ),
        ]
      : []),
  ];
}

async function showPastMatches(card: HTMLElement, id: number): Promise<void> {
  const line = card.querySelector(".past:empty");
  if (!line) return;
  const matches = await api<PastMatch[]>("GET", `/memories/${id}/past-matches`);
  const [latest] = matches;
  if (latest)
    fill(line, `It matches ${plural(matches.length, "earlier call")}, such as `, el("code", "", latest.text), ".");
  else fill(line, "No earlier call was found that it would have refused.");
}

export function reviewView(): View {
  const list = el("div", "stack");
  let items: ReviewItem[] = [];
  let at = 0;
  let deciding = false;

  async function decide(item: ReviewItem, verb: "approve" | "reject", said: string, body = {}): Promise<void> {
    if (deciding) return;
    deciding = true;
    await attempt(async () => {
      announce(said, await api("POST", `/memories/${item.id}/${verb}`, body));
      await load();
    });
    deciding = false;
  }

  function choicesFor(item: ReviewItem): Choice[] {
    const replaces = item.conflicts.some(({ status, scope }) => status === "approved" && scope === item.scope);
    const approve = (said: string, body?: object) => () => decide(item, "approve", said, body);
    const choices = [
      { key: "a", label: replaces ? "Approve and replace" : "Approve", run: approve("Approved") },
      item.guard && {
        key: "g",
        label: "Approve with guard",
        run: approve("Approved, and the guard is on", { guard: true }),
      },
      replaces && { key: "b", label: "Keep both", run: approve("Approved", { keep_both: true }) },
      { key: "e", label: "Edit", run: () => editMemory(item, load) },
      { key: "r", label: "Reject", run: () => decide(item, "reject", "Rejected") },
    ];
    return choices.flatMap((choice) => choice || []);
  }

  function select(index: number, focus: boolean): void {
    at = Math.max(0, Math.min(index, items.length - 1));
    const cards = [...list.querySelectorAll("article")];
    for (const [place, card] of cards.entries()) card.ariaCurrent = place === at ? "true" : null;
    const [card, item] = [cards[at], items[at]];
    if (focus) card?.focus();
    if (card && item) void attempt(() => showPastMatches(card, item.id));
  }

  function cardFor(item: ReviewItem, index: number): HTMLElement {
    const times = item.evidence.length;
    const card = el(
      "article",
      { className: "card proposal", tabIndex: -1 },
      el("h2", "", item.text),
      facts(
        scopeName(item),
        `${Math.round(item.confidence * 100)}% confident`,
        times > 1 && `said ${times} times`,
        item.source === "agent" && "proposed by the agent",
      ),
      ...details(item),
      el(
        "div",
        "actions",
        ...choicesFor(item).map(({ key, label, run }) => button(label, run, key === "a" ? "primary" : "", key)),
      ),
    );
    card.addEventListener("focusin", () => index !== at && select(index, false));
    return card;
  }

  const load = latestOnly(
    () => api<ReviewItem[]>("GET", "/review"),
    (queue) => {
      items = queue;
      const advice =
        "When you correct an agent, the rule waits here after the session. `tidemark memory mine` looks through earlier sessions.";
      fill(list, ...items.map(cardFor), items.length === 0 && empty("Nothing to review", advice));
      select(at, true);
    },
  );

  function onKey(key: string): boolean {
    const [item, move] = [items[at], MOVES[key]];
    const choice = item && choicesFor(item).find((each) => each.key === key);
    if (move) select(at + move, true);
    choice?.run();
    return Boolean(move || choice);
  }

  const summary = "Rules found in your corrections. No agent is told one until you approve it. Move with j and k.";
  return { node: el("section", "", heading("Review", summary), list), load, onKey };
}
