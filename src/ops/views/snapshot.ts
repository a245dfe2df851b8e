import { stateSections } from "../../features/continuity/briefing/state.ts";
import { renderBlock } from "../../model/blocks/render.ts";
import { type Snapshot, upgraded } from "../../session/snapshot/snapshot.ts";

/** The resumption's own layout, with no budget and no tags. A checkpoint may hold a snapshot of an earlier release. */
export function snapshotLines(state: Snapshot, root: string): string[] {
  const block = {
    tag: "snapshot",
    budget: Infinity,
    reason: "asked for",
    sections: stateSections(upgraded(state), root, "whole"),
  };
  return (
    renderBlock(block, { markup: "square" })?.text.split("\n").slice(1, -1) ?? [
      "Nothing has happened in this session yet.",
    ]
  );
}
