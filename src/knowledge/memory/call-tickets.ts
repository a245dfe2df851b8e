/**
 * An MCP call does not say which session made it, but the pre-tool hook sees it first and knows. The hook leaves a
 * ticket, and the server takes it and does all the recording. So a call that the user refuses records nothing.
 */
import { join } from "node:path";
import { listDir, peekText, removeFile, writeAtomic } from "../../lib/files.ts";
import { asCount, asString, type Json, parseObject } from "../../lib/json.ts";
import { fingerprint, MINUTE } from "../../lib/text.ts";
import { HOST_NAMES, type HostName } from "../../model/event.ts";
import { sessionsDir } from "../../session/session.ts";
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

function folderOf({ home }: Workspace): string {
  return join(sessionsDir(home), "calls");
}

/** Hosts add arguments of their own, so only the one that carries a call's words counts. */
function callKey({ root }: Workspace, tool: string, input: Json): string {
  return fingerprint(JSON.stringify([root, tool, input.query ?? input.text ?? input.intent ?? ""]));
}

export function leaveTicket(workspace: Workspace, tool: string, input: Json, ticket: Ticket): void {
  const name = `${Date.now()}-${process.pid}-${callKey(workspace, tool, input)}.json`;
  writeAtomic(join(folderOf(workspace), name), JSON.stringify({ v: 1, ...ticket }));
}

function readTicket(path: string): Ticket | undefined {
  const stored = parseObject(peekText(path) ?? "{}");
  const host = HOST_NAMES.find((name) => name === stored?.host);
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
  const names = listDir(folderOf(workspace)).map(({ name }) => name);
  const waiting = names
    .sort()
    .toReversed()
    .flatMap((name) => {
      const path = join(folderOf(workspace), name);
      if (Math.abs(Date.now() - Number.parseInt(name, 10)) > LIFETIME_MS) removeFile(path);
      const ticket = name.endsWith(ending) ? readTicket(path) : undefined;
      return ticket ? { path, ticket } : [];
    });
  return [...waiting.filter(({ ticket }) => isOwn(ticket)), ...waiting].find(({ path }) => removeFile(path))?.ticket;
}
