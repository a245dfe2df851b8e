import type { Driver } from "./driver.ts";
import { claudeCode } from "./drivers/claude-code.ts";
import { codexCli } from "./drivers/codex-cli.ts";
import { copilotCli } from "./drivers/copilot-cli.ts";
import { geminiCli } from "./drivers/gemini-cli.ts";
import { opencode } from "./drivers/opencode.ts";
import { qwenCode } from "./drivers/qwen-code.ts";
import type { Host, Setup, Turn } from "./script.ts";
import { type Run, type Session, startSession } from "./session.ts";

export { AGENT_PATH, agentProgram } from "./environment.ts";
export { BASE_USAGE, SUMMARY } from "./player.ts";
export type { Host, ModelRequest, Options, Reply, Setup, Todo, Turn } from "./script.ts";
export type { Run, Session };

const DRIVERS: Record<Host, Driver> = {
  "claude-code": claudeCode,
  "codex-cli": codexCli,
  "gemini-cli": geminiCli,
  opencode,
  "copilot-cli": copilotCli,
  "qwen-code": qwenCode,
};

export const HOSTS = Object.keys(DRIVERS) as Host[];

export const LIMITS = Object.fromEntries(HOSTS.map((host) => [host, DRIVERS[host].limits])) as Record<
  Host,
  Driver["limits"]
>;

/** Opens a session. Declare it with `await using`, so that a failed assertion ends it too. */
export function startAgent(host: Host, setup: Setup): Promise<Session> {
  return startSession(host, DRIVERS[host], setup);
}

/** Plays a whole session and leaves it cleanly; if the script ends in a `hang`, kills it there. */
export async function runAgent(host: Host, setup: Setup & { turns: Turn[] }): Promise<Run> {
  const session = await startAgent(host, setup);
  for (const turn of setup.turns) await session.send(turn);
  await session.close();
  return session;
}
