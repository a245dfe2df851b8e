/** The one place that makes up for an agent's traits, so that features see the same thing on every agent. */

import type { Feature, HookContext, ToolHook } from "../features/feature.ts";
import { listOf, tableOf, text } from "../lib/shape.ts";
import { type Env, eventLabel, type HookEvent } from "../model/event.ts";
import type { HookName, StartSource } from "../model/hooks.ts";
import type { Host } from "../model/host.ts";
import type { Tail } from "../model/transcript.ts";
import { readTail } from "../session/fill.ts";
import { openJournal } from "../session/journal.ts";
import type { SessionState } from "../session/journal-state.ts";
import type { Session } from "../session/session.ts";
import { slice } from "../session/slices.ts";
import { homeFor } from "../workspace/home.ts";

function isMute({ traits }: Host, hook: HookName): boolean {
  return traits.muteHooks?.includes(hook) ?? false;
}

/** Where subagents' events look like the parent's, all that happens during a `delegate` call is taken for theirs. */
function isUnmarkedSubagent(event: HookEvent, { openDelegates }: SessionState): boolean {
  if (openDelegates === 0) return false;
  if (event.kind === "post-tool") return !(event.tool.kind === "delegate" && openDelegates === 1);
  return event.kind === "pre-tool" || (event.kind === "pre-compact" && event.trigger !== "manual");
}

export function applyTraits(
  decoded: HookEvent,
  { host, journal }: Session,
): Pick<HookContext, "event" | "carriesCallNotes"> {
  const event = {
    ...decoded,
    subagent: decoded.subagent || isUnmarkedSubagent(decoded, journal.state),
    mute: decoded.mute || (isMute(host, decoded.kind) && eventLabel(decoded) !== "subagent-start"),
  };
  // A read cannot be refused, so the pre-tool hook is not wired for it.
  const followsRead = event.kind === "post-tool" && event.tool.kind === "read";
  return {
    event,
    carriesCallNotes:
      !event.mute && (followsRead || event.kind === (isMute(host, "pre-tool") ? "post-tool" : "pre-tool")),
  };
}

export function compactsUnannounced({ host }: Session): boolean {
  return host.traits.unannouncedCompactions === true;
}

/** The variables by which this session is configured. */
const VARIABLES = slice("variables", "session", { values: tableOf(text) });

/** Passes them on to an MCP server that would lack them. */
export const trackVariables: Feature = {
  name: "track-variables",
  run({ host, journal, workspace: { origins, env } }) {
    if (!host.traits.serverLacksVariables) return undefined;
    const values: Record<string, string> = {};
    for (const [key, { layer, source }] of Object.entries(origins)) {
      // A pattern may spell out a secret. The server is given that one by name.
      if (layer === "env" && key !== "redaction.patterns") values[source] = env[source] ?? "";
    }
    if (JSON.stringify(values) !== JSON.stringify(journal.get(VARIABLES).values)) journal.set(VARIABLES, { values });
    return undefined;
  },
};

/** The server's own variables, and those that the session's hook processes have. */
export function servedEnv({ name, traits }: Host, { sessionId }: HookEvent, env: Env): Env {
  if (!traits.serverLacksVariables) return env;
  const journal = openJournal(homeFor(env).sessionPath(name, sessionId, "journal.jsonl"));
  return { ...journal.get(VARIABLES).values, ...env };
}

export function tailForFill(session: Session): Tail | undefined {
  return session.host.traits.fillInPayload ? undefined : readTail(session);
}

/**
 * Whether the start blocks go out with this event, and for which kind of start. Where the start hook is mute, they go
 * with the first event of each compaction cycle that can carry them, and this claims it.
 */
export function claimStart({ host, journal, event, tail }: HookContext): StartSource | undefined {
  const isLate = isMute(host, "session-start");
  if (event.kind === "session-start") return isLate && !event.subagent ? undefined : event.source;
  const { cycle, source } = journal.state;
  const canCarry = event.kind === "prompt" || (event.kind === "post-tool" && cycle > 0);
  if (!isLate || !canCarry || event.mute || event.subagent) return undefined;
  if (!journal.claim("start", "cycle", event.kind === "prompt" && !tail()?.usage)) return undefined;
  return cycle > 0 ? "compact" : (source ?? "startup");
}

const UNSHOWN = slice("unshown", "session", { notices: listOf(text) });

/** What to show the user now. Where only the stop hook can show anything, notices wait for it in the journal. */
export function noticesDue({ host, journal, event }: HookContext, notices: string[]): string[] {
  if (!host.traits.noticesAtStopOnly) return notices;
  if (event.kind !== "stop") {
    if (notices.length > 0) journal.add(UNSHOWN, { notices });
    return [];
  }
  const waiting = journal.get(UNSHOWN).notices;
  if (waiting.length > 0) journal.set(UNSHOWN, { notices: [] });
  return [...waiting, ...notices];
}

/** For `explain`: the same agent, but one that is told the start blocks at the start event itself. */
export function withEarlyStart(host: Host): Host {
  const muteHooks = host.traits.muteHooks?.filter((hook) => hook !== "session-start");
  return { ...host, traits: { ...host.traits, muteHooks } };
}

/** Journals what only a tool hook can see on some agents: an open subagent call, or the todo list. */
export const trackUnmarked: Feature<ToolHook> = {
  name: "track-tools",
  forSubagents: true,
  async run({ event: { kind, tool, subagent }, host: { traits }, journal }) {
    if (tool.kind === "delegate" && traits.unmarkedSubagents)
      journal.append({ k: "delegate", change: kind === "pre-tool" ? 1 : -1 });
    if (tool.kind === "todos" && traits.todosOnlyInHooks && kind === "post-tool" && !subagent) {
      const { cleanTodos } = await import("../session/snapshot/calls.ts");
      journal.append({ k: "todos", todos: cleanTodos(tool.todos) });
    }
    return undefined;
  },
};
