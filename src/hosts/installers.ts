import { claudeCodeInstaller } from "./claude-code/installer.ts";
import { codexCliInstaller } from "./codex-cli/installer.ts";
import { copilotCliInstaller } from "./copilot-cli/installer.ts";
import { geminiCliInstaller } from "./gemini-cli/installer.ts";
import { opencodeInstaller } from "./opencode/installer.ts";
import { qwenCodeInstaller } from "./qwen-code/installer.ts";
import { hostNamed } from "./registry.ts";
import type { Installer } from "./shared/installer.ts";

export const INSTALLERS: readonly Installer[] = [
  claudeCodeInstaller,
  codexCliInstaller,
  geminiCliInstaller,
  opencodeInstaller,
  copilotCliInstaller,
  qwenCodeInstaller,
];

export function installerFor(name: string): Installer {
  const host = hostNamed(name);
  const installer = INSTALLERS.find((candidate) => candidate.host === host);
  if (!installer) throw new Error(`${host.title} has no installer`);
  return installer;
}
