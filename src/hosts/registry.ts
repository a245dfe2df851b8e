import { UserError } from "../lib/errors.ts";
import type { HostName } from "../model/event.ts";
import type { Host } from "../model/host.ts";
import { claudeCode } from "./claude-code/host.ts";
import { codexCli } from "./codex-cli/host.ts";
import { copilotCli } from "./copilot-cli/host.ts";
import { geminiCli } from "./gemini-cli/host.ts";
import { opencode } from "./opencode/host.ts";
import { qwenCode } from "./qwen-code/host.ts";
import { headOf } from "./shared/jsonl.ts";

export const DEFAULT_HOST: HostName = "claude-code";

export const HOSTS: readonly Host[] = [claudeCode, codexCli, geminiCli, opencode, copilotCli, qwenCode];

export const HOST_NAMES = HOSTS.map(({ name }) => name);

export function hostNamed(name: string): Host {
  const host = HOSTS.find((candidate) => candidate.name === name);
  if (!host) throw new UserError(`unknown agent "${name}". Use one of ${HOST_NAMES.join(", ")}.`);
  return host;
}

/** The agent that wrote a transcript; the default one when nothing in it tells. */
export function detectHost(path: string): Host {
  const head = headOf(path, 64 * 1024);
  return (
    HOSTS.find((host) => host.name !== DEFAULT_HOST && host.transcript.recognises(path, head)) ??
    hostNamed(DEFAULT_HOST)
  );
}
