import type uPlot from "uplot";
import { ago, plural, shortCount } from "../../../lib/text.ts";
import type { CheckpointView, SessionList, SessionView } from "../../../ops/views/sessions.ts";
import { api, attempt, latestOnly } from "./api.ts";
import { button, el, empty, facts, fill, heading, openDialog } from "./dom.ts";
import { drawPlot } from "./plot.ts";
import type { View } from "./view.ts";

const PAGE_SIZE = 8;
const MAX_SHOWN = 200;
const TRIGGERS: Record<string, string> = {
  auto: "before compaction",
  manual: "before compaction",
  critical: "at critical",
  emergency: "at emergency",
  command: "on request",
};

async function showCheckpoint({ host, id: session }: SessionView, id: string): Promise<void> {
  const path = `/sessions/${host}/${encodeURIComponent(session)}/checkpoints/${id}`;
  const { trigger, saved, told } = await api<CheckpointView>("GET", path);
  openDialog(
    `Checkpoint ${id}, ${TRIGGERS[trigger] ?? trigger}`,
    el("h3", "", "What the agent was told"),
    told.length === 0 && el("p", "muted", "Nothing so far. The state goes to the agent after a compaction."),
    ...told.flatMap(({ event, reason, tokens, text }) => [
      facts(`${event} hook`, reason, plural(tokens, "token")),
      el("pre", "", text),
    ]),
    el(
      "details",
      { open: !told.some(({ tag }) => tag === "resumption-context") },
      el("summary", "", "What was saved"),
      el("pre", "", saved),
    ),
  );
}

function gauge({ reading: { fill: share, tier, tokens, window, source } }: SessionView): HTMLElement {
  if (share === null || tokens === null) return el("div", "gauge", el("strong", "muted", "–"), facts("fill unknown"));
  const size = `${shortCount(tokens)} of ${source === "assumed" ? "an assumed " : ""}${shortCount(window)}`;
  const name = tier?.toLowerCase() ?? "";
  return el("div", `gauge ${name}`, el("strong", "", `${Math.round(share * 100)}%`), facts(name, size));
}

function createCard() {
  const [head, chips, readout] = [el("header", "head"), el("div", "chips"), el("p", "readout")];
  const holder = el("div", "plot");
  const node = el("article", "card session", head, holder, readout, chips);
  let shown: SessionView | undefined;
  let plot: uPlot | undefined;
  const open = (id: string): Promise<void> => attempt(async () => shown && showCheckpoint(shown, id));

  function redraw(): void {
    plot?.destroy();
    plot = undefined;
    fill(holder, shown?.points.length === 0 && el("p", "muted", "No reply with a token count yet."));
    const hover = (text: string): void => fill(readout, text);
    if (shown?.points.length) plot = drawPlot(holder, shown, { hover, checkpoint: open });
  }

  function update(session: SessionView): void {
    const before = shown;
    shown = session;
    const { title, running, host_title, id, branch, active_at, prompts, compactions, checkpoints, points } = session;
    const about = facts(
      running ? el("span", "live", "running") : ago(Date.now() - active_at),
      el("span", { title: id }, host_title),
      branch,
      plural(prompts, "prompt"),
      compactions > 0 && plural(compactions, "compaction"),
      session.told_tokens > 0 && `${shortCount(session.told_tokens)} tokens from tidemark`,
    );
    const next = [el("div", "", el("h2", "", title ?? "No request yet"), about), gauge(session)];
    // Text that the user has selected would be lost.
    if (next.map((part) => part.textContent).join("") !== head.textContent) fill(head, ...next);
    for (const { id, trigger } of checkpoints.slice(chips.childElementCount))
      chips.append(
        el(
          "button",
          { className: "chip", onclick: () => open(id) },
          id,
          el("span", "", ` ${TRIGGERS[trigger] ?? trigger}`),
        ),
      );
    holder.role = points.length > 0 ? "img" : null;
    holder.ariaLabel = `Fill over time, at most ${Math.round(Math.max(0, ...points.map((point) => point.fill)) * 100)}%`;
    if (before?.revision !== session.revision) redraw();
  }

  return { node, update, redraw, close: () => plot?.destroy() };
}

export function sessionsView(): View {
  const cards = new Map<string, ReturnType<typeof createCard>>();
  const list = el("div", "stack");
  const nothing = empty(
    "No sessions here yet",
    "Run `tidemark install-hooks`, then work with an agent in this folder. `tidemark demo --ui` shows what this page will look like.",
  );
  let limit = PAGE_SIZE;
  const older = button(
    "Show older sessions",
    () => {
      limit = Math.min(limit + PAGE_SIZE, MAX_SHOWN);
      return attempt(load);
    },
    "wide",
  );
  nothing.hidden = older.hidden = true;

  function draw({ sessions, more }: SessionList): void {
    const keys = sessions.map(({ host, id }) => `${host} ${id}`);
    for (const [key, card] of cards) {
      if (keys.includes(key)) continue;
      card.close();
      card.node.remove();
      cards.delete(key);
    }
    for (const [index, session] of sessions.entries()) {
      const card = cards.get(keys[index] ?? "") ?? createCard();
      cards.set(keys[index] ?? "", card);
      if (list.children[index] !== card.node) list.insertBefore(card.node, list.children[index] ?? null);
      card.update(session);
    }
    nothing.hidden = sessions.length > 0;
    older.hidden = !more || limit === MAX_SHOWN;
  }

  const load = latestOnly<SessionList>(() => api("GET", `/sessions?limit=${limit}`), draw);
  const summary = "How full each context got. A dot is a checkpoint, a dashed line a compaction.";
  return {
    node: el("section", "", heading("Sessions", summary), list, nothing, older),
    load,
    live: true,
    redraw: () => cards.forEach((card) => void card.redraw()),
    close: () => cards.forEach((card) => void card.close()),
  };
}
