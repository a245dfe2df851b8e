import { gitState } from "../../lib/git.ts";
import type { Feature, HookContext } from "../feature.ts";

const MOVES_HEAD =
  /\b(?:git|gh|jj)\b.{0,200}\b(?:commit|checkout|switch|merge|rebase|reset|pull|cherry-pick|revert|am|new)\b/;

function mayHaveMoved({ event, journal }: HookContext): boolean {
  if (event.kind === "post-tool") return event.tool.kind === "shell" && MOVES_HEAD.test(event.tool.command);
  return event.kind !== "prompt" || journal.state.git === undefined;
}

/** Remembers where the session leaves the repository, so that the next one can be told whether HEAD has moved. */
export const trackGit: Feature = {
  name: "track-git",
  run(context) {
    const { journal, workspace } = context;
    const git = workspace.inGit && mayHaveMoved(context) ? gitState(workspace.root) : undefined;
    const known = journal.state.git;
    if (git && (git.head !== known?.head || git.branch !== known.branch)) journal.append({ k: "git", git });
    return undefined;
  },
};
