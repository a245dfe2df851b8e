/** Each host's writer of synthetic sessions, for the demo, the benchmark and the tests. */
import * as claudeCode from "./claude-code/synthetic.ts";
import * as codexCli from "./codex-cli/synthetic.ts";
import * as copilotCli from "./copilot-cli/synthetic.ts";
import * as geminiCli from "./gemini-cli/synthetic.ts";
import * as opencode from "./opencode/synthetic.ts";
import * as qwenCode from "./qwen-code/synthetic.ts";

export const SYNTHETIC = {
  "claude-code": claudeCode,
  "codex-cli": codexCli,
  "gemini-cli": geminiCli,
  opencode,
  "copilot-cli": copilotCli,
  "qwen-code": qwenCode,
};

export type SyntheticHost = keyof typeof SYNTHETIC;

export const SYNTHETIC_HOSTS = Object.keys(SYNTHETIC) as SyntheticHost[];
