import { longestLiteral } from "../../lib/glob.ts";
import type { Feature, ToolHook } from "../feature.ts";

/** AE-001 to AE-004: an edit to the rules that govern the work raises the session's criticality. */
export const governance: Feature<ToolHook> = {
  name: "governance",
  forSubagents: true,
  async run(context) {
    const { event, workspace, carriesCallNotes } = context;
    const { tool } = event;
    const { config, root } = workspace;
    if (!config["governance.enabled"] || (event.kind === "post-tool" && !carriesCallNotes)) return undefined;
    if (tool.kind !== "write" && tool.kind !== "shell") return undefined;
    const named = tool.kind === "write" ? tool.paths.join(" ") : tool.command;
    const text = event.cwd === root ? named : `${event.cwd} ${named}`;
    const mentions = (globs: string[]): boolean => globs.some((glob) => text.includes(longestLiteral(glob)));
    const mayApply =
      mentions(config["governance.c3_paths"]) ||
      mentions(config["governance.c4_paths"]) ||
      mentions(config["governance.adr_paths"]);
    return mayApply ? (await import("./governed-edit.ts")).judgeGovernedEdit(context, tool) : undefined;
  },
};
