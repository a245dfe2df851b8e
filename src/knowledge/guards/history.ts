import { messageOf } from "../../lib/errors.ts";
import { excerpt } from "../../lib/excerpt.ts";
import { pathWithin, statOf } from "../../lib/files.ts";
import type { HostName } from "../../model/event.ts";
import type { Entry } from "../../model/transcript.ts";
import { follow } from "../../session/follow.ts";
import type { Runtime } from "../../session/session.ts";
import { listTranscripts } from "../../session/transcripts.ts";
import { userHome } from "../../workspace/home.ts";
import { projectKeys } from "../../workspace/project-identity.ts";
import { findRoot, type Workspace } from "../../workspace/workspace.ts";
import type { GuardDraft } from "./guard.ts";
import { type Replay, replayOf } from "./replay.ts";

export interface PastMatch {
  /** The command, the path that was written, or how a turn ended. */
  text: string;
  time?: string;
  host: HostName;
}

/** Somebody is waiting at a prompt. */
const SEARCH_MS = 1500;
const MAX_MATCHES = 500;

/** What the guard would have caught in this project's sessions on every host, newest first, as far as time allows. */
export function pastMatches(runtime: Runtime, draft: GuardDraft): PastMatch[] {
  const { workspace } = runtime;
  const deadline = Math.min(runtime.deadline, Date.now() + SEARCH_MS);
  const roots = new Map<string, string | undefined>();
  const found = new Map<string, PastMatch>();
  const newestFirst = listTranscripts({ ...runtime, log: () => {} }).sort((a, b) => b.modified - a.modified);
  for (const { host, path } of newestFirst) {
    if (Date.now() >= deadline || found.size >= MAX_MATCHES) break;
    let cwd: string | undefined;
    let replay: Replay | undefined;
    let time: string | undefined;
    const note = (text: string | undefined, id = ""): void => {
      // A resumed or forked session repeats its parent's calls.
      if (text) found.set(`${id} ${time} ${text}`, { text: excerpt(text, 200), time, host: host.name });
    };
    const visit = (entry: Entry): void => {
      if (entry.kind === "session" && entry.cwd) cwd = entry.cwd;
      if (cwd === undefined) return;
      if (!roots.has(cwd)) roots.set(cwd, rootInProject(workspace, cwd));
      const root = roots.get(cwd);
      if (root === undefined) return;
      if (entry.kind === "call" || entry.kind === "answer") time = entry.time;
      replay ??= replayOf(draft, root, userHome(workspace.env));
      note(replay.visit(entry, cwd), entry.kind === "call" ? entry.id : "");
    };
    try {
      // A deadline in the past reads one chunk, which is enough to tell whose session it is.
      const head = follow(host, path, { visit, deadline: 0 });
      const goesOn = !head.done && (cwd === undefined || roots.get(cwd));
      const { done } = goesOn ? follow(host, path, { visit, from: head.cursor, deadline }) : head;
      if (done) note(replay?.end());
    } catch (error) {
      runtime.log(messageOf(error));
    }
  }
  return [...found.values()]
    .reverse()
    .sort((a, b) => (Date.parse(b.time ?? "") || 0) - (Date.parse(a.time ?? "") || 0));
}

/** The top of the worktree or clone that holds `cwd`, if that belongs to this project. */
function rootInProject(workspace: Workspace, cwd: string): string | undefined {
  if (!statOf(cwd)) return pathWithin(workspace.root, cwd) === undefined ? undefined : workspace.root;
  const place = findRoot(cwd, workspace.env);
  const ours = projectKeys(workspace);
  return projectKeys({ ...workspace, ...place }).some((key) => ours.includes(key)) ? place.root : undefined;
}
