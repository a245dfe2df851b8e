import type { Feature } from "../feature.ts";

/** Tells the MCP server which session is about to call it. */
export const ownTools: Feature<"pre-tool"> = {
  name: "own-tools",
  forSubagents: true,
  async run({ event: { tool, subagent = false, pid }, workspace, host, id }) {
    if (tool.kind !== "own" || id === "") return undefined;
    const { leaveTicket } = await import("../../knowledge/memory/call-tickets.ts");
    leaveTicket(workspace, tool.name, tool.input, { host: host.name, session: id, subagent, pid });
    return undefined;
  },
};
