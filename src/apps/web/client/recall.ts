import type { RecallHit } from "../../../knowledge/recall/search.ts";
import { termsOf } from "../../../knowledge/recall/terms.ts";
import { api, attempt, latestOnly } from "./api.ts";
import { type Child, el, empty, facts, fill, heading, searchBox } from "./dom.ts";
import type { View } from "./view.ts";

const KINDS: Record<RecallHit["kind"], string> = {
  prompt: "You said",
  answer: "The agent said",
  command: "Ran",
  edit: "Edited",
  read: "Read",
};

function highlighted(text: string, query: string): Child[] {
  const words = termsOf(query).flatMap((term) => term.text.replace(/[^\p{L}\p{N} ]/gu, "[^]") || []);
  const parts = words.length > 0 ? text.split(new RegExp(`(${words.join("|")})`, "i")) : [text];
  return parts.map((part, index) => (index % 2 === 1 ? el("mark", "", part) : part));
}

function hitRow({ text, kind, time, host, session }: RecallHit, query: string): HTMLElement {
  const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const isProse = kind === "prompt" || kind === "answer";
  return el(
    "li",
    "hit",
    facts(KINDS[kind], when, `${host} ${session}`),
    el("p", isProse ? "" : "mono", ...highlighted(text, query)),
  );
}

export function recallView(): View {
  const results = el("div");
  const search = searchBox("Search this project's sessions", () => attempt(load));

  function draw(hits: RecallHit[]): void {
    const query = search.value.trim();
    if (hits.length > 0) fill(results, el("ul", "card list", ...hits.map((hit) => hitRow(hit, query))));
    else if (query) fill(results, empty("Nothing matches", "Try fewer or other words."));
    else
      fill(
        results,
        empty("What was that again?", 'Try a file\'s name, an error, `"a phrase"` or the start of a word: `migr*`.'),
      );
  }

  const ask = async (): Promise<RecallHit[]> =>
    search.value.trim() ? api("GET", `/recall?q=${encodeURIComponent(search.value)}`) : [];
  const load = latestOnly(ask, draw);
  const summary = "Prompts, answers, commands and files from every agent, those that a compaction dropped included.";
  return { node: el("section", "", heading("Recall", summary), search, results), load, opened: () => search.focus() };
}
