import { DEFAULT_HOST, HOSTS, hostNamed } from "../../hosts/registry.ts";
import { type Ticket, takeTicket } from "../../knowledge/memory/call-tickets.ts";
import type { Json } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import { openSession, type Session } from "../../session/session.ts";
import { writeLog } from "../../workspace/log.ts";
import { openWorkspace } from "../../workspace/workspace.ts";

const CALL_BUDGET_MS = 10_000;

/** The session behind one tool call. */
export interface Caller extends Session {
  subagent: boolean;
  /** False for a client without hooks, whose session is this connection. */
  hooked: boolean;
}

/** For one connection. Config and journals are read afresh at each call, since a server lives long. */
export function callerFinder(dir: string, env: Env): (tool: string, input: Json) => Caller {
  const connection = `mcp-${Date.now().toString(36)}-${process.pid}`;
  let last: Ticket | undefined;
  return (tool, input) => {
    const workspace = openWorkspace(dir, env);
    const isOwn = ({ pid, session }: Ticket): boolean => pid === process.ppid || session === last?.session;
    const ticket = takeTicket(workspace, tool, input, isOwn);
    last = ticket ?? last;
    const log = (message: string): void => writeLog(workspace.home, `mcp/${tool}`, message);
    const runtime = { workspace, hosts: HOSTS, log, deadline: Date.now() + CALL_BUDGET_MS };
    const session = openSession(runtime, hostNamed(last?.host ?? DEFAULT_HOST), last?.session ?? connection);
    return { ...session, subagent: ticket?.subagent ?? false, hooked: last !== undefined };
  };
}
