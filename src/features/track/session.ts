import type { Reported } from "../../model/event.ts";
import { JOURNAL_VERSION } from "../../session/journal-state.ts";
import { markRecent } from "../../session/recent.ts";
import type { Feature, HookContext } from "../feature.ts";

/** Keeps the journal's picture of the session current. On a steady tool call it writes nothing. */
export const trackSession: Feature = {
  name: "track-session",
  run(context) {
    const { event, journal, workspace, host, id, transcript } = context;
    const { state } = journal;
    const pid = event.pid ?? state.pid;
    const isNew = state.root !== workspace.root || state.transcript !== transcript || state.pid !== pid;
    if (isNew)
      journal.append({
        k: "open",
        v: JOURNAL_VERSION,
        host: host.name,
        session: id,
        root: workspace.root,
        transcript,
        pid,
      });
    if (event.reported) recordReported(context, event.reported);
    if (event.kind === "session-start" && event.source !== "compact")
      journal.append({ k: "start", source: event.source ?? "startup" });
    if (event.kind === "prompt") journal.append({ k: "prompt" });
    if (event.kind === "session-end" && !state.ended) journal.append({ k: "end" });
    // A session that was only opened and closed must not push real ones out of sight.
    const isAtWork = event.kind === "prompt" || event.kind === "pre-compact" || (event.kind === "post-tool" && isNew);
    const hasWork =
      event.kind === "session-end" && transcript !== undefined && host.transcript.stat(transcript) !== undefined;
    if ((isAtWork && !(event.kind === "pre-compact" && host.traits.speculativePreCompact)) || hasWork)
      markRecent(context);
    return undefined;
  },
};

function recordReported({ journal, event }: HookContext, latest: Reported): void {
  const known = journal.state.reported;
  const kept = latest.model === undefined || known.model === undefined || latest.model === known.model ? known : {};
  const reported: Reported = {
    model: latest.model ?? kept.model,
    size: latest.size ?? kept.size,
    window: latest.window ?? kept.window,
    compactsAt: latest.compactsAt === undefined ? kept.compactsAt : latest.compactsAt,
    // A status line can repeat the old figure just after a compaction.
    tokens: event.kind === "statusline" && !journal.state.movedOn ? undefined : latest.tokens,
  };
  const same = (key: keyof Reported): boolean => reported[key] === known[key];
  const unchanged = same("model") && same("size") && same("window") && same("compactsAt");
  if (!unchanged || (reported.tokens !== undefined && !same("tokens"))) journal.append({ k: "reported", reported });
}
