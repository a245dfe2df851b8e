import { type Memory, STATUSES } from "../../../../knowledge/memory/memory.ts";
import { readPendingCount } from "../../../../knowledge/memory/pending-count.ts";
import { listMemories, memoryStats, searchMemories } from "../../../../knowledge/memory/queries.ts";
import { deliveryHere } from "../../../../knowledge/rules/overview.ts";
import { reviewItems } from "../../../../knowledge/rules/review.ts";
import { listTeamRules } from "../../../../knowledge/team/edit.ts";
import type { TeamRule } from "../../../../knowledge/team/rules-file.ts";
import { UserError } from "../../../../lib/errors.ts";
import { action, JSON_FLAG } from "../../command.ts";
import { paint, report, table } from "../../output.ts";
import { openRuntime } from "../../runtime.ts";
import { ALL_FLAG, memoryLines, scopeFlag, useStore, waitingLine } from "./shared.ts";

const FILTER_FLAGS = {
  pending: { type: "boolean", description: "Proposals that wait for review" },
  status: { type: "enum", options: [...STATUSES] as [...typeof STATUSES], description: "Approved by default" },
  scope: scopeFlag("Only this scope"),
  ...ALL_FLAG,
  ...JSON_FLAG,
} as const;

function chosenStatus(pending: boolean | undefined, status: Memory["status"] | undefined): Memory["status"] {
  if (pending && status && status !== "pending")
    throw new UserError(`--pending and --status ${status} exclude each other. Give one.`);
  return pending ? "pending" : (status ?? "approved");
}

export const list = action({
  description: "List the memories for this project, best first",
  args: { ...FILTER_FLAGS, team: { type: "boolean", description: "Only the rules of .tidemark/rules.md" } },
  examples: ["tidemark memory list", "tidemark memory list --pending --all"],
  run({ pending, status: chosen, scope, all, team, json }) {
    const runtime = openRuntime();
    const teamRules = (): TeamRule[] => listTeamRules(runtime.workspace.root);
    if (team) {
      const rules = teamRules();
      return report(json, rules, () => (rules.length > 0 ? memoryLines([], false, rules) : ["No team rules here."]));
    }
    const status = chosenStatus(pending, chosen);
    const found = useStore(runtime, (store) => {
      const memories = listMemories(store, { statuses: [status], scope, reach: all ? "all" : "visible" });
      return status === "pending" ? reviewItems(store, memories, runtime.hosts) : memories;
    });
    const waiting = readPendingCount(runtime.workspace);
    report(json, found, () => [
      ...(found.length > 0 ? memoryLines(found, all) : [`No ${status} memories${all ? "" : " here"}.`]),
      ...(status === "approved" && !scope ? memoryLines([], false, teamRules()) : []),
      ...(waiting > 0 ? [waitingLine(waiting)] : []),
    ]);
  },
});

export const search = action({
  description: "Find memories by their words",
  args: { query: { type: "positional", required: true, description: "Words, or their starts" }, ...FILTER_FLAGS },
  variadic: true,
  examples: ["tidemark memory search pnpm"],
  run({ _: words, pending, status, scope, all, json }) {
    const statuses = [chosenStatus(pending, status)];
    const found = useStore(openRuntime(), (store) =>
      searchMemories(store, words.join(" "), { statuses, scope, reach: all ? "all" : "visible" }),
    );
    report(json, found, () => (found.length > 0 ? memoryLines(found, all) : ["No memory matches."]));
  },
});

export const stats = action({
  description: "Count the memories, and show which you had to say again",
  args: JSON_FLAG,
  examples: ["tidemark memory stats"],
  run({ json }) {
    const figures = useStore(openRuntime(), (store) => memoryStats(store, deliveryHere(store)));
    const { by_scope: scopes, here, most_repeated } = figures;
    report(json, figures, () => [
      ...table([
        [
          "Approved",
          `${figures.approved} (${scopes.universal} universal, ${scopes.language} language, ${scopes.project} project)`,
        ],
        ["Not approved", `${figures.pending} pending, ${figures.rejected} rejected, ${figures.replaced} replaced`],
        ["Times shown", String(figures.times_shown)],
        ["Times said again", String(figures.times_repeated)],
        ["Project", here.project],
        ["Told here", `${here.shown} in ${here.tokens} tokens; ${here.left_out} left out`],
        ["Store", `${figures.path} (${Math.ceil(figures.bytes / 1024)} KiB)`],
      ]),
      ...(most_repeated.length > 0 ? ["", paint("bold", "Said again most often")] : []),
      ...table(
        most_repeated.map(({ id, text, times_repeated }) => [paint("cyan", String(id)), `${times_repeated}×`, text]),
      ),
    ]);
  },
});
