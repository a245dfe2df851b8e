/** Words what is failing, and how each check last went, claiming no more than the transcript shows. */
import { clip, plural } from "../../../lib/text.ts";
import type { Item, Section } from "../../../model/blocks/block.ts";
import type { CheckRun, Failure, Snapshot } from "../../../session/snapshot/snapshot.ts";

/** For this many commands a failure is taken to be the one in hand, even if a remedy has been tried. */
const IN_HAND_FOR = 5;
const MAX_KINDS = 12;
/** Further runs of a kind that is already named: the same tests in another package. */
const MAX_VARIANTS = 3;
const COMMAND_LENGTH = 90;

/** The latest first. A snapshot of 0.1.0 does not say what changed, so there only the recent ones count. */
function stillFailing({ failing, checks }: Snapshot): Failure[] {
  const isUntouched = ({ changed_since, unproven }: Failure): boolean =>
    !changed_since && (checks.length > 0 || unproven.length === 0);
  return failing.filter((failure) => failure.commands_since <= IN_HAND_FOR || isUntouched(failure)).reverse();
}

export function failureTexts(snapshot: Snapshot): string[] {
  return stillFailing(snapshot).map(({ command, exit_code, line, commands_since, changed_since }) => {
    const facts = [
      exit_code !== null && `exit ${exit_code}`,
      commands_since > IN_HAND_FOR && `${plural(commands_since, "command")} ago`,
      changed_since && "not rerun since the latest changes",
    ];
    const note = facts.some(Boolean) ? ` (${facts.filter(Boolean).join(", ")})` : "";
    return `\`${clip(command, 120)}\`${note}${line ? `: ${clip(line, 160)}` : ""}`;
  });
}

/** Cuts a long command's arguments, and never the task that it names. */
function quoted({ command, kind }: CheckRun): string {
  const task = kind.slice(kind.lastIndexOf(" ") + 1);
  const start = command.startsWith("cd ") ? command.indexOf(" && ") : 0;
  const taskEnd = command.indexOf(task, start) + task.length;
  if (command.length <= Math.max(COMMAND_LENGTH, taskEnd)) return `\`${command}\``;
  return `\`${command.slice(0, Math.max(taskEnd, command.lastIndexOf(" ", COMMAND_LENGTH)))} …\``;
}

function titleOf({ result, edited_since }: CheckRun): string {
  if (result === "unknown") return "Checks run, result not seen:";
  return edited_since ? `Checks that ${result}, not rerun since the latest edits:` : `Checks that ${result} last time:`;
}

/** A line for each outcome. The latest check of each kind ranks from `first`; those shown as failing are left out. */
export function checkSections(snapshot: Snapshot, first: number, step: number): Section[] {
  const failing = stillFailing(snapshot).map(({ command }) => clip(command, 120));
  const latestFirst = snapshot.checks.toReversed();
  const latest = latestFirst.filter((check) => latestFirst.find(({ kind }) => kind === check.kind) === check);
  const variants = latestFirst.filter(
    (check) =>
      !latest.includes(check) &&
      check.result === "passed" &&
      !check.edited_since &&
      !/fmt|format|prettier/.test(check.kind),
  );
  const rankOf = (check: CheckRun): number =>
    latest.includes(check) ? first + latest.indexOf(check) * step : first + 40 + variants.indexOf(check) * 10;
  const shown = [...latest.slice(0, MAX_KINDS), ...variants.slice(0, MAX_VARIANTS)].filter(
    ({ command, result }) => result === "passed" || !failing.some((failure) => failure.includes(command)),
  );
  return [...Map.groupBy(shown, titleOf)].map(([title, checks]) => ({
    title,
    separator: ", ",
    items: checks.map((check): Item => ({ text: quoted(check), rank: rankOf(check) })),
  }));
}
