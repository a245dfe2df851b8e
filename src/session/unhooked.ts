/** Sessions that no hook saw, as from before the install. Only their transcripts tell of them. */
import { basename } from "node:path";
import { messageOf } from "../lib/errors.ts";
import type { Host } from "../model/host.ts";
import type { Entry } from "../model/transcript.ts";
import { findRoot } from "../workspace/workspace.ts";
import { openSession, type Runtime, type Session } from "./session.ts";
import { listTranscripts } from "./transcripts.ts";

const MAX_HEAD_READS = 16;
/** Every agent puts at least this much of a session's id in its transcript's name. */
const ID_IN_NAME = 8;

/** The session's id and folder, from as little of the transcript as it takes. */
export function readHead(host: Host, path: string): { id?: string; cwd?: string } {
  const head: { id?: string; cwd?: string } = {};
  const visit = (entry: Entry): void => {
    if (entry.kind !== "session") return;
    head.id ??= entry.id;
    head.cwd ??= entry.cwd;
  };
  let from = host.transcript.read(path, visit, { deadline: 0 });
  for (let reads = 1; reads < MAX_HEAD_READS && !(head.id && head.cwd) && !from.done; reads++)
    from = host.transcript.read(path, visit, { from, deadline: 0 });
  return head;
}

export interface Wanted {
  /** The start of an id, in any folder. Without it, the sessions of the runtime's worktree. */
  id?: string;
  /** Epoch milliseconds. */
  since?: number;
}

/** The latest first. Each costs a read, so take only as many as you need. */
export function* unhookedSessions(runtime: Runtime, { id: start, since = 0 }: Wanted = {}): Generator<Session> {
  const { env, root } = runtime.workspace;
  const refs = listTranscripts(runtime).filter(({ modified }) => modified >= since);
  const isNamed = (path: string): number =>
    Number(start !== undefined && basename(path).includes(start.slice(0, ID_IN_NAME)));
  for (const { host, path } of refs.sort((a, b) => isNamed(b.path) - isNamed(a.path) || b.modified - a.modified)) {
    try {
      const { id = basename(path).replace(/\.jsonl?$/, ""), cwd } = readHead(host, path);
      if (start ? !id.startsWith(start) : cwd === undefined || findRoot(cwd, env).root !== root) continue;
      const session = openSession(runtime, host, id, path);
      if (session.journal.state.root === undefined) yield session;
    } catch (error) {
      runtime.log(messageOf(error));
    }
  }
}
