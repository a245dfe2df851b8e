/** Each host's writer of made-up sessions, for code that must not know one host from another. */
import type { HostName } from "../model/event.ts";
import * as claudeCode from "./claude-code/made-up.ts";
import * as codexCli from "./codex-cli/made-up.ts";
import * as geminiCli from "./gemini-cli/made-up.ts";
import * as opencode from "./opencode/made-up.ts";

export const MADE_UP = {
  "claude-code": claudeCode,
  "codex-cli": codexCli,
  "gemini-cli": geminiCli,
  opencode,
} satisfies Record<HostName, unknown>;
