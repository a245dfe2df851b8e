import { teachesRules } from "../../../../knowledge/memory/progress.ts";
import { approveConfident, queueStatements } from "../../../../knowledge/memory/propose.ts";
import { listMemories } from "../../../../knowledge/memory/queries.ts";
import { readStatements } from "../../../../knowledge/memory/statements.ts";
import { getMemory } from "../../../../knowledge/memory/store/rows.ts";
import { withdrawRewound } from "../../../../knowledge/memory/withdraw.ts";
import { reviewItems } from "../../../../knowledge/rules/review.ts";
import { writtenDown } from "../../../../knowledge/rules/written-down.ts";
import { UserError } from "../../../../lib/errors.ts";
import { plural } from "../../../../lib/text.ts";
import { recentSessions } from "../../../../session/recent.ts";
import { action, JSON_FLAG } from "../../command.ts";
import { report, warn } from "../../output.ts";
import { chooseSession, openRuntime, SESSION_FLAGS } from "../../runtime.ts";
import { canReview, reviewInTerminal } from "./review.ts";
import { memoryLines, useStore, waitingLine } from "./shared.ts";

const DEFAULT_THRESHOLD = 0.85;

function parseThreshold(text: string | undefined): number {
  const value = text === undefined ? DEFAULT_THRESHOLD : Number(text.trim() || Number.NaN);
  if (value >= 0 && value <= 1) return value;
  throw new UserError(`--threshold takes a number from 0 to 1, such as ${DEFAULT_THRESHOLD}, not "${text}".`);
}

export const propose = action({
  description: "Find the rules in a session and queue them for review",
  args: {
    ...SESSION_FLAGS,
    interactive: { type: "boolean", description: "Then review them" },
    batch: { type: "boolean", description: "Approve those that reach the threshold; the rest stay pending" },
    threshold: { type: "string", valueHint: "X", description: `With --batch; ${DEFAULT_THRESHOLD} by default` },
    "dry-run": { type: "boolean", description: "Store nothing" },
    hook: { type: "boolean", description: "Run as an agent's session-end hook, with its payload on stdin" },
    ...JSON_FLAG,
  },
  examples: ["tidemark memory propose --interactive", "tidemark memory propose --batch --threshold 0.85"],
  async run(args) {
    const { interactive, batch, json, "dry-run": dryRun } = args;
    if (interactive && (batch || dryRun))
      throw new UserError(`--interactive and ${batch ? "--batch" : "--dry-run"} exclude each other. Give one.`);
    if (args.threshold !== undefined && !batch) throw new UserError("--threshold goes with --batch.");
    const runtime = openRuntime({ readOnly: dryRun });
    const threshold = batch
      ? parseThreshold(args.threshold)
      : runtime.workspace.config["memory.auto_approve_threshold"];
    const isNamed = args.transcript !== undefined || args.session !== undefined;
    const session = isNamed || args.host ? chooseSession(runtime, args) : recentSessions(runtime, 1)[0];
    const { host, transcript } = session && teachesRules(session) ? session : {};
    const read = host && transcript ? readStatements(host, transcript) : undefined;
    const { statements = [], prompts = 0 } = read ?? {};
    if (session && !host)
      warn(
        `session ${session.id} was not read: memory is off here, or it was a scripted run (see memory.from_scripts).`,
      );

    const { queued, approved, proposals } = useStore(runtime, (store) =>
      store.write(() => {
        if (host && transcript && read) withdrawRewound(store, host, transcript, read.bookmark);
        const queued = queueStatements(store, statements, host && writtenDown(store.workspace, [host]));
        // With no session named, the command is about everything that waits here.
        const ids = isNamed ? queued.pending : listMemories(store, { statuses: ["pending"] }).map(({ id }) => id);
        const approved = approveConfident(store, ids, threshold);
        const memories = ids.map((id) => getMemory(store, id));
        return { queued, approved, proposals: reviewItems(store, memories, runtime.hosts) };
      }),
    );
    if (interactive && !json && proposals.length > 0 && canReview()) return reviewInTerminal(runtime, proposals);

    const { candidates, clusters, strengthened } = queued;
    const session_stats = { prompts, candidates, clusters, proposals: proposals.length, strengthened };
    const waiting = proposals.length - approved.length;
    report(json, { proposals, stored_count: dryRun ? 0 : approved.length, session_stats }, () => [
      ...(proposals.length > 0 ? memoryLines(proposals) : [`No new rules in ${plural(prompts, "prompt")}.`]),
      ...(dryRun ? ["This was a dry run: nothing was stored."] : []),
      ...(!dryRun && approved.length > 0 ? [`Approved ${plural(approved.length, "memory", "memories")}.`] : []),
      ...(!dryRun && waiting > 0 ? [waitingLine(waiting)] : []),
    ]);
  },
});
