/** Hooks of comparable tools, on the same payloads. bench/run.sh installs them outside the checkout. */

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { HookName } from "../src/model/hooks.ts";
import { writerFor, writeTurn } from "./agents.ts";
import type { Row } from "./measure.ts";

export function peerRows(installed: string, dir: string): Row[] {
  const [home, cwd] = [join(dir, "home"), join(dir, "project")];
  const modules = join(installed, "node_modules");
  const node = Bun.which("node") ?? "node";
  const env = {
    HOME: home,
    TMPDIR: join(home, "tmp"),
    PATH: `${dirname(node)}:/usr/bin:/bin`,
    CLAUDE_PROJECT_DIR: cwd,
  };
  for (const folder of [env.TMPDIR, cwd]) mkdirSync(folder, { recursive: true });
  const session = writerFor("claude-code", home, cwd, "peer");
  writeTurn(session, 0);
  const call = {
    ...session.shell("git status --short"),
    tool_response: { stdout: "ok" },
    prompt: "Go on",
    source: "startup",
  };
  const row = (name: string, script: string, hook: HookName, before?: () => void): Row => ({
    name,
    argv: [node, join(modules, script)],
    cwd,
    env,
    expects: /^/,
    prepare() {
      before?.();
      return session.payload(hook, call);
    },
  });
  // Its status line leaves the figures here, and without fresh ones it has nothing to check.
  const leaveFigures = (): void =>
    writeFileSync(
      join(env.TMPDIR, "claude-ctx-peer.json"),
      JSON.stringify({ remaining_percentage: 70, used_pct: 30, timestamp: Date.now() / 1000 }),
    );
  return [
    row("context-mode: pre-tool", "context-mode/hooks/pretooluse.mjs", "pre-tool"),
    row("context-mode: post-tool", "context-mode/hooks/posttooluse.mjs", "post-tool"),
    row("context-mode: prompt", "context-mode/hooks/userpromptsubmit.mjs", "prompt"),
    row("context-mode: session start", "context-mode/hooks/sessionstart.mjs", "session-start"),
    row(
      "get-shit-done-cc: context monitor",
      "get-shit-done-cc/hooks/dist/gsd-context-monitor.js",
      "post-tool",
      leaveFigures,
    ),
  ];
}
