import type { Host } from "../model/host.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Journal, openJournal } from "./journal.ts";

/** What one process needs to work on any of a worktree's sessions. */
export interface Runtime {
  workspace: Workspace;
  hosts: readonly Host[];
  /** Slow work gives up at this `Date.now()`, with what it has. */
  deadline: number;
  log(message: string): void;
}

export interface Session extends Runtime {
  host: Host;
  /** The host's id for it. Empty when there is none; nothing is stored then. */
  id: string;
  journal: Journal;
  transcript: string | undefined;
  /** What `compute` gives for this session. Several features of one hook call may ask, and the first answer serves all. */
  once<T>(compute: (session: Session) => T): T;
}

/** The agent that a stored record names. Undefined for one that only a later release knows. */
export function findHost({ hosts }: Runtime, name: unknown): Host | undefined {
  return hosts.find((host) => host.name === name);
}

/** `transcript` defaults to the one that the session's journal names. */
export function openSession(runtime: Runtime, host: Host, id: string, transcript?: string): Session {
  const { workspace, hosts, deadline, log } = runtime;
  const path = id === "" ? undefined : workspace.home.sessionPath(host.name, id, "journal.jsonl");
  const journal = openJournal(path, { readOnly: workspace.home.readOnly, log });
  const answers = new Map<unknown, unknown>();
  const session: Session = {
    workspace,
    hosts,
    deadline,
    log,
    host,
    id,
    journal,
    transcript: transcript ?? journal.state.transcript,
    once<T>(compute: (session: Session) => T): T {
      if (!answers.has(compute)) answers.set(compute, compute(session));
      return answers.get(compute) as T;
    },
  };
  return session;
}
