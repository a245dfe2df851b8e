/** The terminal review. Each decision is stored as it is made, and no lock is held while the user thinks. */
import { confirm, intro, isCancel, log, outro, select, selectKey, text } from "@clack/prompts";
import { pastMatches } from "../../../../knowledge/guards/offer.ts";
import { cleanText, type Evidence, ruleText, type Scope } from "../../../../knowledge/memory/memory.ts";
import { rulePaths } from "../../../../knowledge/memory/paths.ts";
import { findMemory } from "../../../../knowledge/memory/store/rows.ts";
import type { Store } from "../../../../knowledge/memory/store/store.ts";
import {
  approveMemory,
  editMemory,
  enforceMemory,
  rejectMemory,
  requireUnchanged,
} from "../../../../knowledge/rules/decisions.ts";
import { isFromHere } from "../../../../knowledge/rules/linked-guards.ts";
import { type ReviewItem, reviewItem } from "../../../../knowledge/rules/review.ts";
import { shareMemory } from "../../../../knowledge/rules/team.ts";
import { messageOf, UserError } from "../../../../lib/errors.ts";
import { excerpt } from "../../../../lib/excerpt.ts";
import { ago, plural } from "../../../../lib/text.ts";
import type { Runtime } from "../../../../session/session.ts";
import { detectStack, LANGUAGES } from "../../../../workspace/language.ts";
import { paint } from "../../output.ts";
import {
  commitLine,
  consequenceLines,
  instructionLine,
  overBudgetLines,
  scopeLabel,
  tellingLabels,
  useStore,
} from "./shared.ts";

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
    ...tellingLabels(item),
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
    ...(item.contradicts ? [instructionLine(item.contradicts)] : []),
  ].join("\n");
}

/** The proposal may have changed elsewhere while the user was reading it. */
function ifUnchanged<T>(runtime: Runtime, { id, revision }: ReviewItem, change: (store: Store) => T): T {
  return useStore(runtime, (store) =>
    store.write(() => {
      requireUnchanged(store, id, revision);
      return change(store);
    }),
  );
}

/** Asks until `read` takes the answer. */
async function ask<T>(message: string, initialValue: string, read: (answer: string) => T): Promise<T | undefined> {
  const validate = (answer = ""): string | undefined => {
    try {
      return void read(answer);
    } catch (error) {
      return messageOf(error);
    }
  };
  const answer = await text({ message, initialValue, validate });
  return isCancel(answer) ? undefined : read(answer);
}

async function editText(runtime: Runtime, item: ReviewItem): Promise<void> {
  const text = await ask("The rule", item.text, ruleText);
  if (text) ifUnchanged(runtime, item, (store) => editMemory(store, item.id, { text }));
}

async function editPaths(runtime: Runtime, item: ReviewItem): Promise<void> {
  const paths = await ask(
    "The files that it is about, as globs with commas between; none for all",
    [...item.paths, ...item.offered_paths].join(", "),
    (answer) => rulePaths(answer.trim() === "" ? [] : [answer], runtime.workspace.root),
  );
  if (paths) ifUnchanged(runtime, item, (store) => editMemory(store, item.id, { paths }));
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
  if (!isCancel(language)) ifUnchanged(runtime, item, (store) => editMemory(store, item.id, { scope, language }));
}

/** The past sessions that can be searched are this folder's. False if the user wants to leave. */
async function offerGuard(runtime: Runtime, { id, guard }: ReviewItem, isHere: boolean): Promise<boolean> {
  if (!guard) return true;
  const matches = isHere ? pastMatches({ ...runtime, deadline: Date.now() + HISTORY_MS }, guard) : [];
  const history = [
    `In this project's past sessions it would have stepped in ${plural(matches.length, "time")}${matches.length > 0 ? ":" : "."}`,
    ...matches
      .slice(0, SHOWN_MATCHES)
      .map((match) => `  ${excerpt(cleanText(match.text), 100)} ${paint("dim", match.host)}`),
  ];
  log.info([`A guard can ${guard.description}.`, ...(isHere ? history : [])].join("\n"));
  const wanted = await confirm({ message: "Turn the guard on?", initialValue: false });
  if (wanted === true) log.success(`The guard ${useStore(runtime, (store) => enforceMemory(store, id))} is on.`);
  return !isCancel(wanted);
}

function choicesFor(
  { conflicts, offered_paths, pinned }: ReviewItem,
  isHere: boolean,
): { value: string; label: string }[] {
  const opposed = conflicts.filter(({ status }) => status === "approved").map(({ id }) => `#${id}`);
  const replacing = opposed.length > 0 ? `, and replace ${opposed.join(", ")}` : "";
  return [
    { value: "a", label: `Approve${replacing}` },
    ...(opposed.length > 0 ? [{ value: "b", label: "Approve, and keep both" }] : []),
    ...(offered_paths.length > 0 ? [{ value: "o", label: `Approve only for ${offered_paths.join(", ")}` }] : []),
    ...(isHere ? [{ value: "t", label: `Share with the team in .tidemark/rules.md${replacing}` }] : []),
    { value: "e", label: "Edit" },
    { value: "c", label: "Change scope" },
    { value: "f", label: "Choose its files" },
    { value: "p", label: pinned ? "Unpin" : "Pin, so that it is always told" },
    { value: "r", label: "Reject" },
    { value: "s", label: "Skip" },
    { value: "q", label: "Quit" },
  ];
}

async function approve(runtime: Runtime, item: ReviewItem, key: string, isHere: boolean): Promise<Result[]> {
  const { decision, approved } = ifUnchanged(runtime, item, (store) => {
    if (key === "o") editMemory(store, item.id, { paths: item.offered_paths });
    const shown = key === "a" || key === "t" ? item.conflicts.map(({ id }) => id) : [];
    const decision = approveMemory(store, item.id, shown);
    return { decision, approved: reviewItem(store, decision.memory) };
  });
  const lines = consequenceLines(key === "b" ? { ...decision, conflicts: [] } : decision);
  if (lines.length > 0) log.info(lines.join("\n"));
  const goesOn = await offerGuard(runtime, approved, isHere);
  if (key === "t") log.success(commitLine(useStore(runtime, (store) => shareMemory(store, item.id))));
  return goesOn ? ["approved"] : ["approved", "quit"];
}

/** Undefined after a change that decides nothing. */
async function act(runtime: Runtime, item: ReviewItem, isHere: boolean): Promise<Result[] | undefined> {
  const key = await selectKey({ message: "Remember it?", options: choicesFor(item, isHere) });
  if (isCancel(key) || key === "q") return ["quit"];
  if (key === "s") return ["skipped"];
  if (key === "r") return ifUnchanged(runtime, item, (store) => rejectMemory(store, item.id)) && ["rejected"];
  if (key === "e") await editText(runtime, item);
  else if (key === "c") await changeScope(runtime, item);
  else if (key === "f") await editPaths(runtime, item);
  else if (key === "p") ifUnchanged(runtime, item, (store) => editMemory(store, item.id, { pinned: !item.pinned }));
  else return approve(runtime, item, key, isHere);
  return undefined;
}

/** Nothing comes of a proposal that has been decided elsewhere meanwhile. */
async function reviewOne(runtime: Runtime, id: number, position: string): Promise<Result[]> {
  for (;;) {
    const shown = useStore(runtime, (store) => {
      const memory = findMemory(store, id);
      return (
        memory?.status === "pending" && {
          item: reviewItem(store, memory, runtime.hosts),
          isHere: isFromHere(store, memory),
        }
      );
    });
    if (!shown) return [];
    log.step(card(shown.item, position, shown.isHere));
    try {
      const results = await act(runtime, shown.item, shown.isHere);
      if (results) return results;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      log.warn(error.message);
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
