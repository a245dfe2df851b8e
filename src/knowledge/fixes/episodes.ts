/** Finds fixes in a session's commands: one failed, something was done, and then it passed. */
import { excerpt } from "../../lib/excerpt.ts";
import { flag, type Infer, listOf, number, record, text } from "../../lib/shape.ts";
import type { Call, Command } from "../../shell/call.ts";
import { checksOf } from "../../shell/checks.ts";
import { type Ending, resultOf, resultOfLine } from "../../shell/results.ts";
import { ACTION, type Action, commandAction, textOf, workOf } from "./actions.ts";
import { failureIn } from "./failure.ts";

const MAX_OPEN = 8;
/** After this many other commands, a pass says little about what brought it about. */
const MAX_AGE = 25;
const MAX_STEPS = 3;
const MAX_COMMAND_LENGTH = 200;

/** These make a command pass by doing less, or by overriding its objection. */
const EVADES =
  /^(?:-[kthnf]|-run|-short|--(?:grep|filter|test-?name\S*|ignore\S*|exclude|deselect|skip\S*|no-verify|force\S*|admin|dry-run|help|version|list|collect-only|pass-?with\S*|update\S*)|-u|HUSKY|SKIP\w*)(?:=|$)/i;

/** A failure that has not passed yet. */
export const EPISODE = record({
  failure: record({ id: text, line: text, ofSurroundings: flag }),
  /** The whole command line, and the command in it that has to pass. */
  line: text,
  command: text,
  actions: listOf(ACTION),
  /** The command has since failed in another way, so later actions are not for this failure. */
  gotFurther: flag,
  age: number,
});
export type Episode = Infer<typeof EPISODE>;

export interface Found {
  id: string;
  failure: string;
  command: string;
  steps: string[];
}

function short(command: string): string {
  return excerpt(command, MAX_COMMAND_LENGTH);
}

/** Without what only trims the output, and without a first `cd` into the folder where it starts anyway. */
function bareLine(line: string, { cwd }: Call): string {
  return short(
    line
      .slice(0, 10 * MAX_COMMAND_LENGTH)
      .replace(`cd ${cwd} && `, "")
      .replace(/ ?\d?>&\d| ?\| ?(?:head|tail|tee|cat|grep)\b(?:"[^"]*"|'[^']*'|[^|&;])*/g, " "),
  );
}

export function addAction(open: Episode[], action: Action | undefined): void {
  if (!action) return;
  const held = { ...action, text: short(action.text) };
  for (const { actions, gotFurther } of open) {
    const isHeld = actions.some((each) => each.text === held.text || (each.kind === "edit" && held.kind === "edit"));
    if (!gotFurther && !isHeld && actions.length < MAX_AGE) actions.push(held);
  }
}

/** The actions that can take the credit. A red test that passes after an edit has none. */
function remedies({ actions, failure, command }: Episode): Action[] {
  const among = (...kinds: Action["kind"][]): Action[] => actions.filter(({ kind }) => kinds.includes(kind));
  if (command.startsWith("git "))
    return actions.some(({ text, kind }) => kind === "edit" && !text.startsWith("git "))
      ? among("prepare", "git")
      : actions;
  if (!failure.ofSurroundings) return among("edit", "settings").length > 0 ? [] : among("prepare", "format", "other");
  const preparations = among("prepare", "build", "settings");
  if (among("edit").length > 0) return among("prepare").length > 0 ? among("prepare", "settings") : [];
  const others = among("prepare", "build", "settings", "other");
  return others.length > MAX_STEPS ? preparations : others;
}

/** `pytest -x` as `uv run pytest -x` or `pytest -x --no-cov`, and `python a.py` as `python3 a.py`. Never a narrower run. */
function isOtherWayToRun({ command, failure }: Episode, passed: string): boolean {
  const [before, after] = [command.split(" "), passed.split(" ")];
  const start = after.indexOf(before[0] ?? "");
  // A launcher such as "doppler run --" was put there to supply what was missing, whatever else has changed.
  if (failure.ofSurroundings && start > 0 && after[start + 1] === before[1]) return true;
  if (start >= 0 && before.every((word) => after.includes(word))) {
    const added = after.slice(start).filter((word) => !before.includes(word));
    const isOption = (word: string): boolean =>
      word.startsWith("-") || after[after.indexOf(word) - 1]?.startsWith("--") === true;
    return added.every(isOption);
  }
  const changed = before.flatMap((word, at) => (word === after[at] ? [] : [[word, after[at] ?? ""] as const]));
  const [was = "", now = ""] = changed[0] ?? [];
  const isRespelt = now.startsWith(was) ? /^(?::|\d)/.test(now.slice(was.length)) : now.endsWith(`/${was}`);
  const isOtherProgram = was === before[0] && before.length > 1 && failure.line.includes(was);
  return (
    failure.ofSurroundings && before.length === after.length && changed.length === 1 && (isRespelt || isOtherProgram)
  );
}

/** What to tell of an episode whose command has now passed in `line`. */
function stepsOf(episode: Episode, line: string, passed: string): string[] {
  const { failure, actions } = episode;
  const steps = remedies(episode).map(({ text }) => text);
  const added = line.split(" ").filter((word) => !episode.line.split(" ").includes(word));
  if (passed !== episode.command && added.some((word) => EVADES.test(word))) return [];
  const setsVariable = added.some((word) => /^[A-Z][A-Z\d_]+=/.test(word) && !EVADES.test(word));
  const entersFolder = failure.ofSurroundings && steps.length === 0 && /^cd [^/]/.test(line) && line !== episode.line;
  const isEdited = actions.some(({ kind }) => kind === "edit" || kind === "settings");
  const runsOtherwise = passed !== episode.command || setsVariable || entersFolder;
  if (runsOtherwise && isEdited && !failure.ofSurroundings) return [];
  const all = runsOtherwise ? [...steps.filter((step) => !line.includes(step)), line] : steps;
  return all.length > MAX_STEPS ? [] : all;
}

function addFailure(open: Episode[], line: string, call: Call, subject: Command, output: string): void {
  const failure = failureIn(line, output);
  const command = short(textOf(subject));
  for (const episode of open) episode.gotFurther ||= episode.command === command && episode.actions.length > 0;
  // What was tried since the last such failure has not helped.
  const isOutdated = (episode: Episode): boolean =>
    episode.failure.id === failure?.id || (episode.command === command && !episode.failure.ofSurroundings);
  const kept = open.filter((episode) => !isOutdated(episode));
  if (failure) kept.push({ failure, line: bareLine(line, call), command, actions: [], gotFurther: false, age: 0 });
  open.splice(0, open.length, ...kept.slice(-MAX_OPEN));
}

/** Brings the open episodes up to date with one command line, and gives the fixes that it proves. */
export function addRun(open: Episode[], line: string, call: Call, ending: Ending): Found[] {
  const work = workOf(call);
  const last = work.at(-1);
  if (!last) return [];
  const hasFailed = resultOfLine(call, ending) === "failed";
  const subject = checksOf(call).at(-1)?.command ?? last;
  const found: Found[] = [];
  for (const command of open.length > 0 ? work : []) {
    const passed = short(textOf(command));
    const reruns = open.filter((episode) => episode.command === passed || isOtherWayToRun(episode, passed));
    if (reruns.length > 0 && resultOf(call, command, ending) === "passed") {
      for (const episode of reruns) {
        const steps = stepsOf(episode, bareLine(line, call), passed);
        const { id, line: failure } = episode.failure;
        if (steps.length > 0) found.push({ id, failure, command: episode.command, steps });
        open.splice(open.indexOf(episode), 1);
      }
    }
    const action = commandAction(call, command);
    const mayHaveWorked = !hasFailed || command.source !== subject.source || action?.kind === "edit";
    if (mayHaveWorked)
      addAction(
        open.filter((episode) => !reruns.includes(episode)),
        action,
      );
  }
  open.splice(0, open.length, ...open.filter((episode) => ++episode.age <= MAX_AGE));
  if (hasFailed) addFailure(open, line, call, subject, ending.output);
  return found;
}
