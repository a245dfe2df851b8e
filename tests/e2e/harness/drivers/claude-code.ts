import { join } from "node:path";
import type { Context, Driver } from "../driver.ts";
import { findFiles } from "../files.ts";
import type { Command } from "../process.ts";
import { serveClaudeModel } from "./claude-model.ts";
import { startPrintMode } from "./claude-print.ts";
import { startTerminalUi } from "./claude-terminal.ts";

const MODEL = "claude-sonnet-4-6";

function command(context: Context): Command {
  const { model = MODEL, resume, fork, pluginDir, terminal, scripted } = context.options;
  return {
    program: "claude",
    args: [
      ...["--allowedTools", "Bash,Read,Write,Edit", "--permission-mode", "manual", "--model", model],
      ...(resume ? ["--resume", resume] : []),
      ...(fork ? ["--fork-session"] : []),
      ...(pluginDir ? ["--plugin-dir", pluginDir] : []),
    ],
    env: {
      ANTHROPIC_BASE_URL: serveClaudeModel(context),
      ANTHROPIC_API_KEY: "stand-in",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false",
      CLAUDE_CODE_ENABLE_TODO_TOOLS: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
      DISABLE_AUTOUPDATER: "1",
      // As the SDK does when an editor drives it.
      ...(terminal || scripted ? {} : { CLAUDE_CODE_ENTRYPOINT: "sdk-ts" }),
    },
  };
}

export const claudeCode: Driver = {
  limits: { window: 200_000, compactsAt: 167_000 },
  async start(context) {
    const agent = await (context.options.terminal ? startTerminalUi : startPrintMode)(context, command(context));
    const projects = join(context.home, ".claude", "projects");
    return { ...agent, transcriptPath: () => findFiles(projects, `*/${agent.sessionId()}.jsonl`)[0] };
  },
};
