/** The terminal review. Each decision is stored as it is made, and no lock is held while the user thinks. */
import { confirm, intro, isCancel, log, outro, select, selectKey, text } from "@clack/prompts";
import { pastMatches } from "../../../../knowledge/guards/offer.ts";
import { cleanText, type Evidence, ruleText, type Scope } from "../../../../knowledge/memory/memory.ts";
import { findMemory } from "../../../../knowledge/memory/store/rows.ts";
import {
  approveMemory,
  editMemory,
  enforceMemory,
  type ReviewItem,
  rejectMemory,
  reviewItem,
} from "../../../../knowledge/rules/decisions.ts";
import { messageOf } from "../../../../lib/errors.ts";
import { excerpt } from "../../../../lib/excerpt.ts";
import { ago, plural } from "../../../../lib/text.ts";
import type { Runtime } from "../../../../session/session.ts";
import { detectStack, LANGUAGES } from "../../../../workspace/language.ts";
import { paint } from "../../output.ts";
import { consequenceLines, overBudgetLines, scopeLabel, useStore } from "./shared.ts";

const SHOWN_MATCHES = 3;
const HISTORY_MS = 3000;

type Result = "approved" | "rejected" | "skipped" | "quit";

function quoteLines({ quote, time, host, reported }: Evidence): string[] {
  const origin = [ago(Date.now() - Date.parse(time)), host, reported && "as the agent reported it"];
  return [`“${quote}” ${paint("dim", origin.filter(Boolean).join(", "))}`];
}

function card(item: ReviewItem, position: string, isHere: boolean): string {
  const { id, confidence, times_repeated, source } = item;
  const facts = [
    `#${id}`,
    scopeLabel(item, !isHere),
    source === "detector"
      ? `confidence ${confidence.toFixed(2)}`
      : `from ${source === "agent" ? "the agent" : "an import"}`,
    times_repeated > 0 && `said ${times_repeated + 1} times`,
  ];
  return [
    `${paint("dim", position)} ${paint("bold", item.text)}`,
    paint("dim", facts.filter(Boolean).join(" · ")),
    ...item.evidence.flatMap(quoteLines),
    ...item.conflicts.map((other) =>
      paint("yellow", `Contradicts #${other.id} (${scopeLabel(other)}, ${other.status}): ${other.text}`),
    ),
  ].join("\n");
}

async function editText(runtime: Runtime, item: ReviewItem): Promise<void> {
  const validate = (value = ""): string | undefined => {
    try {
      return void ruleText(value);
    } catch (error) {
      return messageOf(error);
    }
  };
  const edited = await text({ message: "The rule", initialValue: item.text, validate });
  if (!isCancel(edited)) useStore(runtime, (store) => editMemory(store, item.id, { text: edited }));
}

async function changeScope(runtime: Runtime, item: ReviewItem): Promise<void> {
  const scope = await select<Scope>({
    message: "Where does it hold?",
    initialValue: item.scope,
    options: [
      { value: "project", label: "In this project" },
      { value: "language", label: "In every project of one language" },
      { value: "universal", label: "Everywhere" },
    ],
  });
  if (isCancel(scope)) return;
  const options = [...new Set([...detectStack(runtime.workspace).languages, ...LANGUAGES])].map((value) => ({ value }));
  const language =
    scope === "language" ? await select({ message: "Which language?", options, maxItems: 8 }) : undefined;
  if (!isCancel(language)) useStore(runtime, (store) => editMemory(store, item.id, { scope, language }));
}

/** The past sessions that can be searched are this folder's. False if the user wants to leave. */
async function offerGuard(runtime: Runtime, { id, guard }: ReviewItem, isHere: boolean): Promise<boolean> {
  if (!guard) return true;
  const matches = isHere ? pastMatches({ ...runtime, deadline: Date.now() + HISTORY_MS }, guard) : [];
  const history = [
    `In this project's past sessions it would have caught ${plural(matches.length, "call")}${matches.length > 0 ? ":" : "."}`,
    ...matches
      .slice(0, SHOWN_MATCHES)
      .map((match) => `  ${excerpt(cleanText(match.text), 100)} ${paint("dim", match.host)}`),
  ];
  log.info([`A guard can ${guard.description}.`, ...(isHere ? history : [])].join("\n"));
  const wanted = await confirm({ message: "Turn the guard on?", initialValue: false });
  if (wanted === true) log.success(`The guard ${useStore(runtime, (store) => enforceMemory(store, id))} is on.`);
  return !isCancel(wanted);
}

function choicesFor({ conflicts }: ReviewItem): { value: string; label: string }[] {
  const opposed = conflicts.filter(({ status }) => status === "approved").map(({ id }) => `#${id}`);
  return [
    { value: "a", label: opposed.length > 0 ? `Approve, and replace ${opposed.join(", ")}` : "Approve" },
    ...(opposed.length > 0 ? [{ value: "b", label: "Approve, and keep both" }] : []),
    { value: "e", label: "Edit" },
    { value: "c", label: "Change scope" },
    { value: "r", label: "Reject" },
    { value: "s", label: "Skip" },
    { value: "q", label: "Quit" },
  ];
}

/** Nothing comes of a proposal that has been decided elsewhere meanwhile. */
async function reviewOne(runtime: Runtime, id: number, position: string): Promise<Result[]> {
  for (;;) {
    const { item, isHere } = useStore(runtime, (store) => {
      const memory = findMemory(store, id);
      return {
        item: memory?.status === "pending" ? reviewItem(store, memory) : undefined,
        isHere: memory?.scope !== "project" || store.project.keys.includes(memory.project ?? ""),
      };
    });
    if (!item) return [];
    log.step(card(item, position, isHere));
    const key = await selectKey({ message: "Remember it?", options: choicesFor(item) });
    if (isCancel(key) || key === "q") return ["quit"];
    if (key === "s") return ["skipped"];
    if (key === "e") await editText(runtime, item);
    if (key === "c") await changeScope(runtime, item);
    if (key === "r") {
      useStore(runtime, (store) => rejectMemory(store, id));
      return ["rejected"];
    }
    if (key === "a" || key === "b") {
      const decision = useStore(runtime, (store) => approveMemory(store, id, key === "a" ? "all" : "none"));
      const lines = consequenceLines({ ...decision, conflicts: [] });
      if (lines.length > 0) log.info(lines.join("\n"));
      return (await offerGuard(runtime, item, isHere)) ? ["approved"] : ["approved", "quit"];
    }
  }
}

export async function runReview(runtime: Runtime, ids: number[]): Promise<void> {
  intro(`${plural(ids.length, "proposal")} to review`);
  const results: Result[] = [];
  for (const [index, id] of ids.entries()) {
    results.push(...(await reviewOne(runtime, id, `${index + 1}/${ids.length}`)));
    if (results.includes("quit")) break;
  }
  const count = (result: Result): number => results.filter((each) => each === result).length;
  const { budget, waiting } = useStore(runtime, (store) => ({
    budget: count("approved") > 0 ? overBudgetLines(store) : [],
    waiting: ids.filter((id) => findMemory(store, id)?.status === "pending").length,
  }));
  for (const line of budget) log.warn(line);
  outro(`${count("approved")} approved, ${count("rejected")} rejected, ${waiting} still pending.`);
}
