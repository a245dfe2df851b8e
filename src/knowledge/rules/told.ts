/** Which rules a session has been told. It holds digests and no words, so a forgotten rule leaves nothing here. */
import { peekObject, peekText, statOf } from "../../lib/files.ts";
import { asCount, asObject, asString, parseObject } from "../../lib/json.ts";
import type { Session } from "../../session/session.ts";
import type { Home } from "../../workspace/home.ts";
import { type RuleIndex, withBody } from "./rule-index.ts";

const MAX_BYTES = 8 * 1024 * 1024;

/** Why a rule was told; or that the agent was told to drop it, or that the user took back the turn that told it. */
export type Occasion = "start" | "prompt" | "file" | "action" | "pinned" | "new" | "reminder" | "withdrawn" | "undone";

const ENDINGS: Occasion[] = ["withdrawn", "undone"];

export function tells(occasion: Occasion): boolean {
  return !ENDINGS.includes(occasion);
}

/** One block that told rules. */
export interface Telling {
  tag: string;
  /** When, in epoch milliseconds. Records of 0.2.0 have none. */
  t?: number;
  /** By digest, in the block's order. */
  rules: [digest: string, occasion: Occasion][];
}

function pathOf({ workspace, host, id }: Session): string {
  return workspace.home.sessionPath(host.name, id, "rules.jsonl");
}

function readRecord(session: Session): string {
  return peekText(pathOf(session), MAX_BYTES) ?? "";
}

/** `listener` names one context that remembers what it is told: a compaction cycle, or a subagent in it. */
export function recordTelling(session: Session, listener: string, { tag, rules }: Telling): void {
  if (session.id === "" || rules.length === 0) return;
  const entries = rules.map(([digest, occasion]) => [`${listener}/${digest}`, occasion]);
  session.workspace.home.append(
    pathOf(session),
    JSON.stringify({ v: 1, t: Date.now(), tag, rules: Object.fromEntries(entries) }),
  );
}

/** It searches the text, since a hot hook has no time to parse it. */
export function isTold(session: Session, listener: string, digest: string): boolean {
  const record = session.once(readRecord);
  const entry = `"${listener}/${digest}":"`;
  const at = record.lastIndexOf(entry);
  return at !== -1 && !ENDINGS.some((ending) => record.startsWith(ending, at + entry.length));
}

/** Oldest first. */
export function readTellings(session: Session, listener: string): Telling[] {
  const lines = readRecord(session).split("\n");
  return lines
    .filter((line) => line.includes(`"${listener}/`))
    .map((line) => asObject(parseObject(line)))
    .map(
      ({ tag, t, rules }): Telling => ({
        tag: String(tag),
        t: asCount(t),
        rules: Object.entries(asObject(rules)).map(([key, why]) => [key.slice(listener.length + 1), why as Occasion]),
      }),
    );
}

function revisionPath(home: Home, revision: string): string {
  return home.pathFor("worktrees", revision, ".rules.json");
}

/** Keeps the digests of the rules as they are now, from which a session later learns what is new to it. */
export function keepRevision(home: Home, index: RuleIndex): void {
  const path = revisionPath(home, index.header.revision);
  if (index.header.revision === "" || statOf(path)) return;
  try {
    withBody(index, (body) => home.write(path, JSON.stringify({ v: 1, digests: body.part("digests") })));
  } catch {
    // An unwritable home is reported by the journal.
  }
}

/** Undefined once it has expired. */
export function readRevision(home: Home, revision: string): string | undefined {
  return revision === "" ? "" : asString(peekObject(revisionPath(home, revision))?.digests);
}
