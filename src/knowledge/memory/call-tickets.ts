import { listDir, peekObject } from "../../lib/files.ts";
import { asCount, asString, type Json } from "../../lib/json.ts";
import { fingerprint, MINUTE } from "../../lib/text.ts";
import type { HostName } from "../../model/event.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** A permission dialog may stand between the hook and the call. */
const LIFETIME_MS = 30 * MINUTE;

export interface Ticket {
  host: HostName;
  session: string;
  subagent: boolean;
  /** The agent's process, where it tells. */
  pid?: number;
}

/** Hosts add arguments of their own, so only the one that carries a call's words counts. */
function callKey({ root }: Workspace, tool: string, input: Json): string {
  return fingerprint(JSON.stringify([root, tool, input.query ?? input.text ?? input.intent ?? ""]));
}

export function leaveTicket(workspace: Workspace, tool: string, input: Json, ticket: Ticket): void {
  const name = `${Date.now()}-${process.pid}-${callKey(workspace, tool, input)}.json`;
  workspace.home.write(workspace.home.path("toolCalls", name), JSON.stringify({ v: 1, ...ticket }));
}

function readTicket(path: string): Ticket | undefined {
  const stored = peekObject(path);
  const host = asString(stored?.host);
  const session = asString(stored?.session);
  return host && session
    ? { host, session, subagent: stored?.subagent === true, pid: asCount(stored?.pid) }
    : undefined;
}

/** Takes the newest ticket for this call, from among those that `isOwn` picks if there are any. Only one caller gets it. */
export function takeTicket(
  workspace: Workspace,
  tool: string,
  input: Json,
  isOwn: (ticket: Ticket) => boolean,
): Ticket | undefined {
  const ending = `-${callKey(workspace, tool, input)}.json`;
  const { home } = workspace;
  const names = listDir(home.path("toolCalls")).map(({ name }) => name);
  const waiting = names
    .sort()
    .toReversed()
    .flatMap((name) => {
      const path = home.path("toolCalls", name);
      if (Math.abs(Date.now() - Number.parseInt(name, 10)) > LIFETIME_MS) home.remove(path);
      const ticket = name.endsWith(ending) ? readTicket(path) : undefined;
      return ticket ? { path, ticket } : [];
    });
  return [...waiting.filter(({ ticket }) => isOwn(ticket)), ...waiting].find(({ path }) => home.remove(path))?.ticket;
}
