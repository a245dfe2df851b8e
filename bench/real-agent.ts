/** The check from end to end: the same scripted calls in the real Claude Code, with and without tidemark. */

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Reply, type Session, startAgent } from "../tests/e2e/harness/index.ts";
import type { CallKind } from "./agents.ts";
import { median } from "./measure.ts";
import { buildState, put, SMALL } from "./state.ts";
import { CALL_KINDS, MIX } from "./wait.ts";

const CALLS_PER_TURN = 10;

/** 200 calls. A step that shares no factor with 100 mingles the kinds. */
function script(): CallKind[] {
  const hundred = CALL_KINDS.flatMap((kind) => Array<CallKind>(MIX[kind]).fill(kind));
  return [...hundred, ...hundred].map((_, index) => hundred[(index * 37) % 100] as CallKind);
}

function callOf(kind: CallKind, serial: number, cwd: string): Reply {
  const usage = 30_000 + serial;
  if (kind === "shell") return { tool: "shell", command: `git status --short | tail -${serial + 1}`, usage };
  if (kind === "edit") return { tool: "write", path: `lib/new-${serial}.ts`, content: "export {};\n", usage };
  if (kind === "read") return { tool: "read", path: put(join(cwd, `lib/old-${serial}.ts`), "export {};\n"), usage };
  return { tool: "todo", items: [{ text: `Step ${serial}`, status: "pending" }], usage };
}

async function placeFor(dir: string, cli?: string, hooks?: object): Promise<{ home: string; cwd: string }> {
  if (cli) {
    const { cwd, env } = await buildState(dir, cli, SMALL, ["claude-code"]);
    return { home: env.HOME, cwd };
  }
  const [home, cwd] = [join(dir, "home"), join(dir, "project")];
  put(join(home, ".claude/settings.json"), JSON.stringify({ hooks }));
  mkdirSync(cwd);
  Bun.spawnSync(["git", "init", "-q"], { cwd, env: { HOME: home, PATH: "/usr/bin:/bin" } });
  return { home, cwd };
}

/** The sessions take turns, so that noise falls on all alike. A call lasts from one request to the next. */
export async function realAgentTable(dir: string, cli: string, floor: string): Promise<string> {
  const emptyHook = { PreToolUse: [{ hooks: [{ type: "command", command: floor, args: [] }] }] };
  const places = {
    "No hooks": await placeFor(join(dir, "bare")),
    "One empty hook before each call": await placeFor(join(dir, "empty"), undefined, emptyHook),
    tidemark: await placeFor(join(dir, "tidemark"), cli),
  };
  const runs: { name: string; cwd: string; session: Session; times: number[] }[] = [];
  const kinds = script();
  try {
    for (const [name, place] of Object.entries(places))
      runs.push({ name, cwd: place.cwd, session: await startAgent("claude-code", place), times: [] });
    for (let first = 0; first < kinds.length; first += CALLS_PER_TURN) {
      for (const { name, cwd, session, times } of first % (2 * CALLS_PER_TURN) ? runs : runs.toReversed()) {
        const replies = kinds.slice(first, first + CALLS_PER_TURN).map((kind, at) => callOf(kind, first + at, cwd));
        const requests = await session.send({ prompt: "Go on", replies });
        if (requests.length !== replies.length + 1 || /hook error|not connected/.test(session.output))
          throw new Error(`${name}: the turn did not go as scripted.\n${session.output}`);
        times.push(...requests.slice(1).map(({ time }, at) => time - (requests[at]?.time ?? 0)));
      }
    }
  } finally {
    for (const { session } of runs) await session.close();
  }

  /** The median of each kind of call, weighted by the mix. */
  const perCall = (times: number[]): number =>
    CALL_KINDS.reduce((sum, kind) => sum + (median(times.filter((_, at) => kinds[at] === kind)) * MIX[kind]) / 100, 0);
  const lines = runs.map(({ name, times }) => {
    const added = perCall(times.map((time, at) => time - (runs[0]?.times[at] ?? 0)));
    return `| ${name} | ${perCall(times).toFixed(1)} | ${added.toFixed(1)} |`;
  });
  return [`| ${kinds.length} calls in Claude Code | ms per call | Added ms |`, "| --- | --: | --: |", ...lines].join(
    "\n",
  );
}
