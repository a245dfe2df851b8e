/** Holds the agent to the checks that guards require. tidemark never runs one itself. */
import { enterCall, type Owed, owedAtFinish, owedBefore } from "../../knowledge/guards/checks.ts";
import { changedFilesNamedIn } from "../../knowledge/guards/edits.ts";
import type { Guard } from "../../knowledge/guards/guard.ts";
import { requirementsOf } from "../../knowledge/guards/lookup.ts";
import { withinBytes } from "../../model/blocks/within-bytes.ts";
import { type Call, readCall } from "../../shell/call.ts";
import { onDisk } from "../../shell/on-disk.ts";
import { verdictIn } from "../../shell/output.ts";
import type { Write } from "../../shell/writes.ts";
import { userHome } from "../../workspace/home.ts";
import type { Feature, HookContext } from "../feature.ts";
import { awaitExitCode, requirementsIn } from "./check-ledger.ts";
import { TURN, turnStart } from "./check-state.ts";
import { countFirings, guardBlock, type Objection, objection } from "./objections.ts";

const MAX_OWED = 3;

/** Notes each edit, and each run of a required check. */
export const trackChecks: Feature<"post-tool"> = {
  name: "track-checks",
  forSubagents: true,
  personal: true,
  run(context) {
    const { event, workspace, journal } = context;
    const { tool, outcome } = event;
    const call = onDisk(readCall(tool, event.cwd, userHome(workspace.env)));
    const isUntold = tool.kind === "shell" && !tool.background && outcome.failed === undefined;
    const guess = (): number => (verdictIn(outcome.output) === "failed" ? 1 : 0);
    const exitCode = tool.kind !== "shell" || tool.background ? undefined : isUntold ? guess() : outcome.exitCode;
    const isAlone = call.commands.every(({ source }) => source === call.commands[0]?.source);
    const { turnAt } = journal.state;
    const changedSince = (time: number): Write[] =>
      turnAt > 0 ? changedFilesNamedIn(call, Math.max(time, turnAt)) : [];
    for (const requirement of requirementsIn(context, context.once(requirementsOf))) {
      const resting = enterCall(requirement, call, Date.now(), { exitCode, output: outcome.output }, changedSince);
      if (isUntold) for (const key of resting) awaitExitCode(context, key, tool.command, isAlone);
    }
    return undefined;
  },
};

function standing({ check, file, result }: Owed): string {
  const [name, edited] = [`\`${withinBytes(check, 80)}\``, withinBytes(file, 80)];
  if (result === "failed") return `${name} failed after the last edit (${edited}).`;
  return `${name} ${result === "hidden" ? "is not known to have" : "has not"} passed since the last edit (${edited}).`;
}

function advice({ result }: Owed): string {
  if (result === "hidden") return "Its exit code was hidden. Run it to its end, with no pipe or `;` after it.";
  return result === "failed" ? "Fix the cause and run it again." : "Run it now, with no pipe after it.";
}

/** For the commands of a call that have to wait for a check. */
export function objectionsBefore(context: HookContext, guards: Guard[], call: Call): Objection[] {
  return requirementsIn(context, guards).flatMap((requirement) => {
    const owed = owedBefore(requirement, call);
    const what = `\`${withinBytes(owed?.before ?? "", 40)}\``;
    return owed ? objection(requirement.guard, what, `${standing(owed)} ${advice(owed)}`) : [];
  });
}

/** Sends the agent back, once a turn. After that the turn may end, and the user is told what is owed. */
export const checksBeforeFinish: Feature<"stop"> = {
  name: "required-checks",
  personal: true,
  run(context) {
    const { event, workspace, journal } = context;
    if (event.waiting) return undefined;
    const since = turnStart(context);
    const debts = requirementsIn(context, context.once(requirementsOf)).flatMap((requirement) =>
      owedAtFinish(requirement, [workspace.root, event.cwd], since).map((owed) => ({ guard: requirement.guard, owed })),
    );
    const binding = debts.filter(({ guard }) => guard.action === "refuse").slice(0, MAX_OWED);
    const isFirstTry = !event.continued && journal.get(TURN).sentBackAt <= since;
    // A send-back that cannot be remembered could be repeated for ever.
    if (binding.length > 0 && isFirstTry && journal.set(TURN, { sentBackAt: Date.now() })) {
      const objections = binding.map(({ guard, owed }) =>
        objection(guard, "the end of your turn", `${standing(owed)} ${advice(owed)}`),
      );
      return { refusal: guardBlock(context, objections, "If it cannot pass, say so in your answer.") };
    }
    journal.set(TURN, { endedAt: Date.now() });
    if (debts.length === 0) return undefined;
    countFirings(
      context,
      debts.flatMap(({ guard }) => (guard.action === "warn" ? guard : [])),
    );
    return {
      notice: `the turn has ended, but ${debts
        .slice(0, MAX_OWED)
        .map(({ owed }) => standing(owed))
        .join(" ")}`,
    };
  },
};
