import { processEnv } from "../../../workspace/home.ts";
import { action } from "../command.ts";

export const mcp = action({
  description: "Serve tidemark's tools to an agent, over MCP on stdin and stdout",
  examples: ["tidemark mcp"],
  run: async () => (await import("../../mcp/server.ts")).serve(process.cwd(), processEnv()),
});
