import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { isDuplicateServer } from "../../hosts/claude-code/plugin.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import { VERSION } from "../../lib/version.ts";
import type { Env } from "../../model/event.ts";
import { parseBoolean } from "../../workspace/config/values.ts";
import { callerFinder } from "./caller.ts";
import { answerHookCalls } from "./hook-calls.ts";
import { TOOLS } from "./tools.ts";

const IDENTITY = { name: "tidemark", version: VERSION };

/** Some hosts show the model nothing else until it asks for a tool by name. */
const INSTRUCTIONS = `tidemark carries the user's rules and the state of the work from one session to the next.
- memory_learn: when the user corrects you or states a lasting preference, propose it with their exact words. Only the user approves it.
- session_note: record a decision, a blocker or the next step, above all when the context is filling up.
- session_recall: search earlier sessions before you ask the user to repeat something.
- memory_context: with a query, search the approved rules. If this session began with no tidemark context, call it once without one.
- acknowledge_context: state your intent when a tidemark message asks for it.`;

function createServer(findCaller: ReturnType<typeof callerFinder>): McpServer {
  const server = new McpServer(IDENTITY, { instructions: INSTRUCTIONS });
  for (const [name, { description, input, readOnly, run }] of Object.entries(TOOLS)) {
    const definition = {
      description,
      inputSchema: input,
      // These spare Codex's approval dialog, and keep Claude Code from hiding the tool behind a search.
      annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false },
      _meta: { "anthropic/alwaysLoad": true },
    };
    server.registerTool(name, definition, async (values) => {
      const caller = findCaller(name, values);
      try {
        const { config, env } = caller.workspace;
        if (!config.enabled || parseBoolean(env.TIDEMARK_DISABLE)) throw new UserError("tidemark is turned off here.");
        return { content: [{ type: "text", text: await run(caller, values) }] };
      } catch (error) {
        if (!(error instanceof UserError)) caller.log(messageOf(error));
        return { content: [{ type: "text", text: messageOf(error) }], isError: true };
      }
    });
  }
  return server;
}

/** Serves the project in `dir` until the client closes stdin. */
export function serve(dir: string, env: Env): Promise<void> {
  const findCaller = callerFinder(dir, env);
  // A second copy would list every tool twice, and one that exits would be shown as a failure. So it offers nothing.
  const isSpare = isDuplicateServer(dir, env);
  const transport = new StdioServerTransport();
  serveStdio(() => (isSpare ? new McpServer(IDENTITY) : createServer(findCaller)), { transport });
  answerHookCalls(transport, env);
  return new Promise((done) => process.once("beforeExit", () => done()));
}
