/** `tidemark resume --cli` puts the briefing in an agent's first prompt, and leaves word so that its hooks send no second one. */
import { join } from "node:path";
import { peekText, removeFile, writeAtomic } from "../lib/files.ts";
import { asCount, asString, parseObject } from "../lib/json.ts";
import { fingerprint, MINUTE } from "../lib/text.ts";
import { HOST_NAMES, type HostName } from "../model/event.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { openSession, type Session } from "./session.ts";

/** Time enough to log in and to trust the folder. */
const EXPIRY_MS = 10 * MINUTE;

/** A file, since some agents' hooks do not see the variables of their launch. */
function handoffPath({ home, root }: Workspace, to: HostName): string {
  return join(home, "worktrees", `${fingerprint(root)}.handoff-${to}.json`);
}

/** Returns what withdraws it. */
export function announceHandoff({ workspace, host, id, transcript }: Session, to: HostName): () => void {
  const path = handoffPath(workspace, to);
  writeAtomic(path, JSON.stringify({ v: 1, t: Date.now(), host: host.name, id, transcript }));
  return () => void removeFile(path);
}

/** The session whose briefing this new one was started with. Only one session gets it. */
export function takeHandoff(session: Session): Session | undefined {
  const path = handoffPath(session.workspace, session.host.name);
  const word = parseObject(peekText(path) ?? "{}");
  const host = HOST_NAMES.find((name) => name === word?.host);
  if (word?.v !== 1 || !host || session.workspace.readOnly || !removeFile(path)) return undefined;
  if (Math.abs(Date.now() - (asCount(word.t) ?? 0)) > EXPIRY_MS) return undefined;
  return openSession(session, session.hostNamed(host), asString(word.id) ?? "", asString(word.transcript));
}
