import { join } from "node:path";
import { fingerprint } from "../lib/text.ts";
import type { HostName } from "../model/event.ts";
import type { Host } from "../model/host.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Journal, openJournal } from "./journal.ts";

/** What one process needs to work on any of a worktree's sessions. */
export interface Scene {
  workspace: Workspace;
  hostNamed(name: HostName): Host;
  /** Slow work gives up at this `Date.now()`, with what it has. */
  deadline: number;
  log(message: string): void;
}

export interface Session extends Scene {
  host: Host;
  /** The host's id for it. Empty when there is none; nothing is stored then. */
  id: string;
  journal: Journal;
  transcript: string | undefined;
}

/** The files that belong to one session share a name and differ in these endings. */
export type SessionFile = "journal.jsonl" | "snapshot.json" | "told.jsonl";

export function sessionsDir(home: string): string {
  return join(home, "sessions");
}

function isSafeName(id: string): boolean {
  for (const char of id) {
    const plain = (char >= "a" && char <= "z") || (char >= "A" && char <= "Z") || (char >= "0" && char <= "9");
    if (!plain && char !== "-" && char !== "_") return false;
  }
  return id.length <= 80;
}

export function sessionFile(home: string, host: HostName, id: string, file: SessionFile): string {
  return join(sessionsDir(home), `${host}_${isSafeName(id) ? id : fingerprint(id)}.${file}`);
}

/** `transcript` defaults to the one that the session's journal names. */
export function openSession(scene: Scene, host: Host, id: string, transcript?: string): Session {
  const { workspace, hostNamed, deadline, log } = scene;
  const path = id === "" ? undefined : sessionFile(workspace.home, host.name, id, "journal.jsonl");
  const journal = openJournal(path, { readOnly: workspace.readOnly, log });
  return { workspace, hostNamed, deadline, log, host, id, journal, transcript: transcript ?? journal.state.transcript };
}
