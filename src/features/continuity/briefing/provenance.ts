import { type GitState, gitState } from "../../../lib/git.ts";
import { ago } from "../../../lib/text.ts";
import type { PastSession } from "../../../session/earlier.ts";

function movement(then: GitState | undefined, now: GitState | undefined): string {
  if (!then || !now) return "";
  const branch = then.branch === null ? "" : `, on branch ${then.branch}`;
  const switched = then.branch === now.branch ? "" : ` (now on ${now.branch ?? "a detached HEAD"})`;
  const moved =
    then.head === now.head
      ? "HEAD has not moved since"
      : `HEAD has moved since (it was ${then.head?.slice(0, 7) ?? "unborn"})`;
  return `${branch}${switched}; ${moved}`;
}

/** "Claude Code, 3 hours ago, on branch main; HEAD has not moved since". */
export function provenance({ session, age }: PastSession): string {
  // A client with no hooks has only notes, filed under the default host.
  const agent = session.id.startsWith("mcp-") ? "an MCP client" : session.host.title;
  return `${agent}, ${ago(age)}${movement(session.journal.state.git, gitState(session.workspace.root))}`;
}
