import type { HookContext } from "../features/feature.ts";
import { HOSTS } from "../hosts/registry.ts";
import { type Env, eventLabel, type HookEvent } from "../model/event.ts";
import { HOOKS } from "../model/hooks.ts";
import type { Host } from "../model/host.ts";
import type { Tail } from "../model/transcript.ts";
import { measureFill, type Reading } from "../session/fill.ts";
import { criticalityOf } from "../session/level.ts";
import { openSession, type Runtime } from "../session/session.ts";
import { writeLog } from "../workspace/log.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import { applyTraits, tailForFill } from "./traits.ts";

/** Hosts are told to wait 5 s for a hook. */
const BUDGET_MS = 2500;

export interface HookRequest {
  host: Host;
  event: HookEvent;
  env: Env;
  /** Store nothing. */
  readOnly?: boolean;
  /** The `Date.now()` at which the hook gives up with what it has. */
  deadline?: number;
}

export function createContext({ host, event, env, readOnly, deadline }: HookRequest): HookContext {
  const workspace = openWorkspace(event.projectDir ?? event.cwd, env, { readOnly });
  const runtime: Runtime = {
    workspace,
    hosts: HOSTS,
    deadline: deadline ?? Date.now() + (HOOKS[event.kind].budgetMs ?? BUDGET_MS),
    log: (message) => writeLog(workspace.home, `${host.name}/${eventLabel(event)}`, message),
  };
  // A subagent's event may name a transcript of its own.
  const session = openSession(runtime, host, event.sessionId, event.subagent ? undefined : event.transcriptPath);
  const tail = (): Tail | undefined => session.once(tailForFill);

  let known: { basis: string; reading: Reading } | undefined;
  function reading(): Reading {
    // A compaction or a rise in criticality that a feature has just journalled changes the reading.
    const basis = `${session.journal.state.cycle} ${criticalityOf(session).level}`;
    if (known?.basis !== basis)
      known = { basis, reading: measureFill(session, tail(), { justReported: event.reported?.size !== undefined }) };
    return known.reading;
  }

  return { ...session, ...applyTraits(event, session), tail, reading };
}
