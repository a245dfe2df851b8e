import type { HookContext } from "../features/feature.ts";
import { HOSTS } from "../hosts/registry.ts";
import type { Tail } from "../model/transcript.ts";
import { measureFill, type Reading, readTail } from "../session/fill.ts";
import { openSession } from "../session/session.ts";
import { writeLog } from "../workspace/log.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import type { HookRequest } from "./run-hook.ts";

/** Hosts are told to wait 5 s for a hook, but kill one at the end of a session after 1 s. */
const BUDGET_MS = 2500;
const SESSION_END_BUDGET_MS = 600;

export function createContext({ host, event, env, readOnly, deadline }: HookRequest): HookContext {
  const workspace = openWorkspace(event.projectDir ?? event.cwd, env, { readOnly });
  const log = (message: string): void => writeLog(workspace.home, `${host.name}/${event.kind}`, message);
  const budget = event.kind === "session-end" ? SESSION_END_BUDGET_MS : BUDGET_MS;
  const runtime = { workspace, hosts: HOSTS, log, deadline: deadline ?? Date.now() + budget };
  // A subagent's event may name a transcript of its own.
  const session = openSession(runtime, host, event.sessionId, event.subagent ? undefined : event.transcriptPath);
  const { state } = session.journal;

  const closesLastDelegate = event.kind === "post-tool" && event.tool?.kind === "delegate" && state.openDelegates === 1;
  const duringTurn = event.kind === "pre-tool" || event.kind === "post-tool" || event.kind === "pre-compact";
  if (state.openDelegates > 0 && duringTurn && !closesLastDelegate && event.trigger !== "manual") event.subagent = true;

  let tail: [Tail | undefined] | undefined;
  let reading: { cycle: number; value: Reading } | undefined;
  // No spread, here or elsewhere on the steady path: a native build then lays the object out ahead of time.
  const context: HookContext = {
    workspace,
    hosts: HOSTS,
    deadline: runtime.deadline,
    log,
    host,
    id: session.id,
    journal: session.journal,
    transcript: session.transcript,
    event,
    tail() {
      tail ??= [host.traits.fillInPayload ? undefined : readTail(session)];
      return tail[0];
    },
    reading() {
      const { cycle } = session.journal.state;
      if (reading?.cycle !== cycle) {
        const justReported = event.reported?.size !== undefined;
        reading = { cycle, value: measureFill(session, context.tail(), { justReported }) };
      }
      return reading.value;
    },
  };
  return context;
}
