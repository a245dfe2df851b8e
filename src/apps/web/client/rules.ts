import type { MemoryView, RulesView } from "../rules.ts";
import { api, attempt, latestOnly } from "./api.ts";
import { button, type Child, el, empty, facts, fill, heading, searchBox, toast, withCode } from "./dom.ts";
import { ask, editMemory, field, scopeName } from "./forms.ts";
import type { View } from "./view.ts";

type GuardView = RulesView["guards"][number];
type Reload = () => Promise<void>;

function figure(count: number | null, label: string, className = ""): HTMLElement {
  return el(
    "div",
    `figure ${count ? className : "none"}`,
    el("strong", "", count === null ? "–" : String(count)),
    el("span", "", label),
  );
}

function row(body: Child[], figures: HTMLElement[], actions: Child[]): HTMLElement {
  return el(
    "li",
    "rule",
    el("div", "body", ...body),
    el("div", "figures", ...figures),
    el("div", "actions", ...actions),
  );
}

function changing(reload: Reload, said: string, method: string, path: string, body?: object): () => Promise<void> {
  return async () => {
    await api(method, path, body);
    toast(said);
    await reload();
  };
}

function memoryRow(memory: MemoryView, reload: Reload): HTMLElement {
  const { id, text, times_shown, times_repeated, times_enforced, offer } = memory;
  const enforce = (): void =>
    ask(
      "Enforce this rule?",
      "Turn the guard on",
      changing(reload, "The guard is on.", "POST", `/memories/${id}/enforce`),
      el("p", "", "A guard will ", ...withCode(offer ?? ""), "."),
    );
  const forget = (): void =>
    ask(
      "Forget this rule?",
      "Forget it",
      changing(reload, "Forgotten.", "DELETE", `/memories/${id}`),
      el("blockquote", "", text),
      el("p", "muted", "It is erased with its quotes and its guard, and is not proposed again."),
    );
  return row(
    [el("p", "", text), facts(scopeName(memory), times_enforced !== null && "guarded")],
    [figure(times_shown, "shown"), figure(times_repeated, "said again", "worry"), figure(times_enforced, "enforced")],
    [
      offer && button("Enforce", enforce, "quiet"),
      button("Edit", () => editMemory(memory, reload), "quiet"),
      button("Forget", forget, "quiet"),
    ],
  );
}

function guardRow(guard: GuardView, reload: Reload): HTMLElement {
  const { id, scope, enabled, description, reason } = guard;
  const path = `/guards/${scope}/${encodeURIComponent(id)}`;
  function edit(): void {
    const area = (patterns: string[]): HTMLTextAreaElement => el("textarea", { value: patterns.join("\n"), rows: 2 });
    const linesOf = ({ value }: HTMLTextAreaElement): string[] =>
      value.split("\n").flatMap((line) => line.trim() || []);
    const [commands, paths, why] = [
      area(guard.commands),
      area(guard.paths),
      el("input", { value: reason, required: true }),
    ];
    const save = () =>
      changing(reload, "Saved.", "PATCH", path, {
        commands: linesOf(commands),
        paths: linesOf(paths),
        reason: why.value,
      })();
    ask(
      "Edit the guard",
      "Save",
      save,
      field("Commands, one a line", commands),
      field("Paths, one a line", paths),
      field("What the agent should do instead", why),
    );
  }
  const toggle = changing(reload, enabled ? "The guard is off." : "The guard is on.", "PATCH", path, {
    enabled: !enabled,
  });
  const remove = (): void =>
    ask(
      "Remove this guard?",
      "Remove it",
      changing(reload, "Removed.", "DELETE", path),
      el("p", "", "It will no longer ", ...withCode(description), "."),
    );
  const does = description.charAt(0).toUpperCase() + description.slice(1);
  return row(
    [
      el("p", enabled ? "" : "muted", ...withCode(does)),
      facts(!enabled && "off", scope === "team" ? "Team" : "Personal", reason),
    ],
    [figure(guard.refusals + guard.warnings, "enforced")],
    [
      button(enabled ? "Turn off" : "Turn on", () => attempt(toggle), "quiet"),
      button("Edit", edit, "quiet"),
      button("Remove", remove, "quiet"),
    ],
  );
}

export function rulesView(): View {
  const results = el("div");
  const search = searchBox("Search memories and guards", () => attempt(load));

  function listOf(rows: HTMLElement[], what: string, advice: string): HTMLElement {
    if (rows.length > 0) return el("ul", { className: "card list", ariaLabel: what }, ...rows);
    return search.value ? el("p", "muted", `No ${what} match.`) : empty(`No ${what} yet`, advice);
  }

  function draw({ memories, more, guards, problems }: RulesView): void {
    fill(
      results,
      listOf(
        memories.map((memory) => memoryRow(memory, load)),
        "memories",
        'Approve a proposal under Review, or run `tidemark memory add "Use pnpm, not npm"`.',
      ),
      more && el("p", "muted", `These are the first ${memories.length}. Search for the others.`),
      el("h2", "part", "Guards"),
      ...problems.map((problem) => el("p", "trouble", problem)),
      listOf(
        guards.map((guard) => guardRow(guard, load)),
        "guards",
        "A guard refuses a command or a write. Enforce a memory, or run `tidemark guard add`.",
      ),
    );
  }

  const load = latestOnly(() => api<RulesView>("GET", `/rules?q=${encodeURIComponent(search.value)}`), draw);
  const summary = "What agents are told at the start. A rule that you had to say again needs better words, or a guard.";
  return { node: el("section", "", heading("Memories", summary), search, results), load };
}
