import { HOSTS } from "../../../../hosts/registry.ts";
import type { Memory } from "../../../../knowledge/memory/memory.ts";
import { mineTranscripts } from "../../../../knowledge/memory/mine.ts";
import { readPendingCount } from "../../../../knowledge/memory/pending-count.ts";
import { approveConfident } from "../../../../knowledge/memory/propose.ts";
import { getMemory } from "../../../../knowledge/memory/store/rows.ts";
import { writtenDown } from "../../../../knowledge/rules/written-down.ts";
import { plural } from "../../../../lib/text.ts";
import { action, hostFlag, JSON_FLAG } from "../../command.ts";
import { report, warn } from "../../output.ts";
import { type Progress, progressBar } from "../../progress.ts";
import { openRuntime } from "../../runtime.ts";
import { reword } from "./review.ts";
import { memoryLines, useStore, waitingLine } from "./shared.ts";

const LISTED = 10;

export const mine = action({
  description: "Find rules in the transcripts that your agents already keep, for every project",
  args: {
    host: hostFlag("Only this agent's"),
    "dry-run": { type: "boolean", description: "Store nothing" },
    ...JSON_FLAG,
  },
  examples: ["tidemark memory mine"],
  run({ host, json, "dry-run": dryRun }) {
    const runtime = openRuntime({ readOnly: dryRun });
    const hosts = HOSTS.filter(({ name }) => host === undefined || name === host);
    const result = useStore(runtime, (store) => {
      const progress = (total: number): Progress => progressBar("Reading transcripts", total);
      const { pending, ...session_stats } = mineTranscripts(store, { hosts, progress, warn, writtenDown });
      const current = (): Memory[] => pending.map((id) => getMemory(store, id));
      const approved = approveConfident(store, pending, runtime.workspace.config["memory.auto_approve_threshold"]);
      if (!dryRun) reword(store, current());
      const proposals = current().filter(({ status }) => status !== "rejected");
      proposals.sort((a, b) => b.confidence - a.confidence);
      return { proposals, stored_count: dryRun ? 0 : approved.length, session_stats };
    });
    const { proposals, stored_count, session_stats: read } = result;
    const waiting = proposals.filter(({ status }) => status === "pending").length;
    report(json, result, () => [
      `Read ${plural(read.prompts, "prompt")} in ${plural(read.transcripts, "transcript")} (${read.unchanged} unchanged): ${plural(read.added, "new proposal")}, ${read.strengthened} said again.`,
      ...memoryLines(proposals.slice(0, LISTED), true),
      ...(proposals.length > LISTED ? [`and ${proposals.length - LISTED} more`] : []),
      ...(stored_count > 0 ? [`Approved ${stored_count}, by memory.auto_approve_threshold.`] : []),
      ...(dryRun ? ["This was a dry run: nothing was stored."] : []),
      ...(!dryRun && waiting > 0
        ? [waitingLine(waiting, readPendingCount(runtime.workspace) < waiting ? " --all" : "")]
        : []),
    ]);
  },
});
