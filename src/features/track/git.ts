import { gitState } from "../../lib/git.ts";
import type { Feature } from "../feature.ts";

/** Remembers where the session leaves the repository, so that the next one can be told whether HEAD has moved. */
export const trackGit: Feature = {
  name: "track-git",
  run({ event: { kind, tool }, journal, workspace }) {
    const ranGit =
      tool?.kind === "shell" &&
      /\b(?:git|gh|jj)\b.{0,200}\b(?:commit|checkout|switch|merge|rebase|reset|pull|cherry-pick|revert|am|new)\b/.test(
        tool.command,
      );
    const mayHaveMoved = kind === "post-tool" ? ranGit : kind !== "prompt" || journal.state.git === undefined;
    const git = mayHaveMoved && workspace.inGit ? gitState(workspace.root) : undefined;
    const known = journal.state.git;
    if (git && (git.head !== known?.head || git.branch !== known.branch)) journal.append({ k: "git", git });
    return undefined;
  },
};
