import type { Reported } from "../../model/event.ts";
import type { HookName } from "../../model/hooks.ts";
import { JOURNAL_VERSION } from "../../session/journal-state.ts";
import { markRecent } from "../../session/recent.ts";
import { recordScripted } from "../../session/scripted.ts";
import type { Feature, HookContext } from "../feature.ts";

/** Journals where the session is, if that is news. On a steady tool call it writes nothing. */
function recordSession(context: HookContext): { isNew: boolean } {
  const {
    event,
    journal,
    workspace: { root },
    host,
    id,
    transcript,
  } = context;
  const { state } = journal;
  const pid = event.pid ?? state.pid;
  const isNew = state.root !== root || state.transcript !== transcript || state.pid !== pid;
  if (isNew) journal.append({ k: "open", v: JOURNAL_VERSION, host: host.name, session: id, root, transcript, pid });
  if (event.kind === "session-start" || event.kind === "prompt") recordScripted(context, event.scripted);
  if (event.reported) recordReported(context, event.reported);
  return { isNew };
}

function tracking<Hook extends HookName>(more: (context: HookContext<Hook>, isNew: boolean) => void): Feature<Hook> {
  return { name: "track-session", run: (context) => void more(context, recordSession(context).isNew) };
}

export const trackSession: Feature = tracking(() => undefined);

export const trackStart = tracking<"session-start">(({ event: { source }, journal }) => {
  if (source !== "compact") journal.append({ k: "start", source });
});

export const trackPrompt = tracking<"prompt">((context) => {
  context.journal.append({ k: "prompt", automatic: context.event.automatic || undefined });
  markRecent(context);
});

export const trackToolCall = tracking<"post-tool">((context, isNew) => {
  if (isNew) markRecent(context);
});

export const trackPreCompact = tracking<"pre-compact">((context) => {
  if (context.event.certain) markRecent(context);
});

export const trackEnd = tracking<"session-end">((context) => {
  const { journal, host, transcript } = context;
  if (!journal.state.ended) journal.append({ k: "end" });
  // A session that was only opened and closed must not push real ones out of sight.
  if (transcript !== undefined && host.transcript.stat(transcript)) markRecent(context);
});

function recordReported({ journal, event }: HookContext, latest: Reported): void {
  const known = journal.state.reported;
  // A size, and what follows from it, holds for one model only.
  const isOtherModel = latest.model !== undefined && known.model !== undefined && latest.model !== known.model;
  const kept = isOtherModel && known.size !== undefined ? {} : known;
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
