import { messageOf } from "../../lib/errors.ts";
import { excerpt } from "../../lib/excerpt.ts";
import { pathWithin, statOf } from "../../lib/files.ts";
import type { HostName } from "../../model/event.ts";
import type { Entry } from "../../model/transcript.ts";
import type { Runtime } from "../../session/session.ts";
import { listTranscripts } from "../../session/transcripts.ts";
import { readCall } from "../../shell/call.ts";
import { userHome } from "../../workspace/home.ts";
import { projectKeys } from "../../workspace/project-identity.ts";
import { findRoot, type Workspace } from "../../workspace/workspace.ts";
import type { GuardDraft } from "./guard.ts";
import { matchGuard } from "./match.ts";

export interface PastMatch {
  /** The command, or the path that was written. */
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
    const visit = (entry: Entry): void => {
      if (entry.kind === "session" && entry.cwd) cwd = entry.cwd;
      if (cwd === undefined) return;
      if (!roots.has(cwd)) roots.set(cwd, rootInProject(workspace, cwd));
      const root = roots.get(cwd);
      if (entry.kind !== "call" || root === undefined) return;
      const match = matchGuard(draft, readCall(entry.tool, cwd, userHome(workspace.env)), [root]);
      if (!match) return;
      const text = entry.tool.kind === "shell" && entry.tool.command.length <= 200 ? entry.tool.command : match.subject;
      // A resumed or forked session repeats its parent's calls.
      found.set(`${entry.id} ${entry.time} ${text}`, { text: excerpt(text, 200), time: entry.time, host: host.name });
    };
    try {
      // A deadline in the past reads one chunk, which is enough to tell whose session it is.
      const head = host.transcript.read(path, visit, { deadline: 0 });
      if (!head.done && (cwd === undefined || roots.get(cwd)))
        host.transcript.read(path, visit, { from: head, deadline });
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
