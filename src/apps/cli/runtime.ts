/** Finds the workspace and the session that a command is about. */

import { resolve } from "node:path";
import { detectHost, HOSTS, hostNamed } from "../../hosts/registry.ts";
import { headOf } from "../../hosts/shared/jsonl.ts";
import { UserError } from "../../lib/errors.ts";
import { withFile } from "../../lib/files.ts";
import type { Host } from "../../model/host.ts";
import { recentSessions } from "../../session/recent.ts";
import { openSession, type Runtime, type Session } from "../../session/session.ts";
import { unhookedSessions } from "../../session/unhooked.ts";
import { processEnv } from "../../workspace/home.ts";
import { openWorkspace } from "../../workspace/workspace.ts";
import { hostFlag } from "./command.ts";
import { warn } from "./output.ts";

/** The current folder's workspace. Problems with its config are shown as warnings. */
export function openRuntime(options: { readOnly?: boolean; quiet?: boolean } = {}): Runtime {
  const workspace = openWorkspace(process.cwd(), processEnv(), options);
  if (!options.quiet) workspace.problems.forEach(warn);
  return { workspace, hosts: HOSTS, deadline: Infinity, log: warn };
}

export const SESSION_FLAGS = {
  session: {
    type: "string",
    valueHint: "ID",
    description: "A session's id, or its start; this folder's latest by default",
  },
  transcript: { type: "string", valueHint: "FILE", description: "Read this transcript instead" },
  host: hostFlag("The agent, where the transcript does not tell"),
} as const;

export interface SessionChoice {
  session?: string;
  transcript?: string;
  host?: string;
}

const SEARCHED_SESSIONS = 500;

/** Such a file would otherwise pass for a session in which nothing has happened yet. */
function isForeign(path: string, { transcript }: Host): boolean {
  const head = headOf(path, 64 * 1024);
  return head.trim() !== "" && !/^\s{0,20}\{/m.test(head) && !transcript.recognises(path, head);
}

export function chooseSession(runtime: Runtime, choice: SessionChoice): Session {
  if (choice.transcript !== undefined) {
    const path = resolve(choice.transcript);
    const host = choice.host ? hostNamed(choice.host) : detectHost(path);
    if (!host.transcript.stat(path)) throw new UserError(`${path}: no such transcript. Check the path.`);
    // A folder or an unreadable file is an error here, not an empty session.
    withFile(path, () => undefined);
    if (isForeign(path, host)) warn(`${path}: this does not look like an agent's transcript. Check the path.`);
    const known = recentSessions(runtime, 20).find((session) => session.transcript === path);
    return known ?? openSession(runtime, host, "", path);
  }
  const { session: id } = choice;
  const isHost = (session: Session): boolean => choice.host === undefined || session.host.name === choice.host;
  const exact = id
    ? HOSTS.map((host) => openSession(runtime, host, id)).find((each) => each.journal.state.root && isHost(each))
    : undefined;
  const found =
    exact ??
    recentSessions(runtime, id ? SEARCHED_SESSIONS : 20).find((each) => isHost(each) && each.id.startsWith(id ?? ""));
  if (found) return found;
  const hosts = HOSTS.filter(({ name }) => name === (choice.host ?? name));
  const [unhooked] = unhookedSessions({ ...runtime, hosts }, { id });
  if (unhooked) return unhooked;
  if (id) throw new UserError(`no session "${id}" is known. Leave out --session for this folder's latest.`);
  throw new UserError(`no session has run in ${runtime.workspace.root}. Start one, or pass --transcript FILE.`);
}
