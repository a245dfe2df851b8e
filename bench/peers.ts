/** Comparable tools on Claude Code, with the same calls. bench/run.sh installs them outside the checkout. */

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Json } from "../src/lib/json.ts";
import type { HookName } from "../src/model/hooks.ts";
import { nextCall, writerFor, writeTurn } from "./agents.ts";
import type { Row } from "./measure.ts";
import { CALL_KINDS, MIX } from "./wait.ts";

const host = "claude-code";
/** As its installer wires it. Its other hooks are left out, since tidemark has nothing like them. */
const MONITOR_MATCHER = "Bash|Edit|Write|MultiEdit|Agent|Task";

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
  const session = writerFor(host, home, cwd, "peer");
  writeTurn(session, 0);

  const row = (label: string, script: string, hook: HookName, fields: Json, share = 1): Row => ({
    label,
    host,
    share,
    argv: [node, join(modules, script)],
    cwd,
    env,
    expects: /^/,
    prepare() {
      // The monitor's status line leaves the figures here, and without fresh ones it has nothing to check.
      const figures = { remaining_percentage: 70, used_pct: 30, timestamp: Date.now() / 1000 };
      writeFileSync(join(env.TMPDIR, "claude-ctx-peer.json"), JSON.stringify(figures));
      return session.payload(hook, fields);
    },
  });
  const perCall = (name: string, script: string, hook: HookName, matcher: string): Row[] =>
    CALL_KINDS.flatMap((kind) => {
      const call = nextCall(session, host, kind);
      const isWired = matcher.split("|").includes(String(call.tool_name));
      return isWired ? row(`${name}, per tool call`, script, hook, call, MIX[kind] / 100) : [];
    });

  const wiring = JSON.parse(readFileSync(join(modules, "context-mode/hooks/hooks.json"), "utf8")).hooks;
  const matcherOf = (event: string): string => wiring[event].map(({ matcher }: Json) => matcher).join("|");
  const perPrompt = "`context-mode`, per prompt";
  return [
    ...perCall("`context-mode`", "context-mode/hooks/pretooluse.mjs", "pre-tool", matcherOf("PreToolUse")),
    ...perCall("`context-mode`", "context-mode/hooks/posttooluse.mjs", "post-tool", matcherOf("PostToolUse")),
    row(perPrompt, "context-mode/hooks/userpromptsubmit.mjs", "prompt", { prompt: "Go on" }),
    row(perPrompt, "context-mode/hooks/stop.mjs", "stop", { last_assistant_message: "Done." }),
    ...perCall(
      "The context monitor of `get-shit-done-cc`",
      "get-shit-done-cc/hooks/dist/gsd-context-monitor.js",
      "post-tool",
      MONITOR_MATCHER,
    ),
  ];
}
