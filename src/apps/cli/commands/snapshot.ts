import { stateSections } from "../../../features/continuity/briefing/state.ts";
import { renderBlock } from "../../../model/blocks/render.ts";
import type { Snapshot } from "../../../session/snapshot/snapshot.ts";
import { loadSnapshot } from "../../../session/snapshot/store.ts";
import { action, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";
import { chooseSession, openRuntime, SESSION_FLAGS } from "../runtime.ts";

/** The resumption's own layout, with no budget and no tags. */
export function snapshotLines(state: Snapshot, root: string): string[] {
  const block = { tag: "snapshot", budget: Infinity, reason: "asked for", sections: stateSections(state, root) };
  return (
    renderBlock(block, { markup: "square" })?.text.split("\n").slice(1, -1) ?? [
      "Nothing has happened in this session yet.",
    ]
  );
}

export const snapshot = action({
  description: "Show what tidemark knows of a session: goal, constraints, files, todos and failures",
  args: { ...SESSION_FLAGS, ...JSON_FLAG },
  examples: ["tidemark snapshot", "tidemark snapshot --transcript session.jsonl --json"],
  run(args) {
    const session = chooseSession(openRuntime({ readOnly: true }), args);
    const state = loadSnapshot(session);
    report(args.json, state, () => snapshotLines(state, session.workspace.root));
  },
});
