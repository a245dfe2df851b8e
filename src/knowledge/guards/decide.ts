import { statOf } from "../../lib/files.ts";
import type { ToolCall } from "../../model/tool.ts";
import { isAck, readCall } from "../../shell/call.ts";
import { userHome } from "../../workspace/home.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { builtInHit } from "./built-in.ts";
import { guardScopes, guardsFile } from "./guard.ts";
import { type Findings, findHits, type Hit } from "./lookup.ts";

type Guarded = Extract<ToolCall, { kind: "shell" | "write" }>;

export interface GuardDecision extends Findings {
  /** The hit that refuses the call; the others only warn. */
  refusal?: Hit;
}

/** Most calls name nothing of ours, and are spared the built-in guard's closer look. */
function mayConcernUs(tool: Guarded, cwd: string, home: string): boolean {
  if (tool.kind === "write") return tool.paths.some((path) => path.endsWith(".toml") || path.endsWith(".db"));
  const { command } = tool;
  if (command.includes("tidemark") || command.includes("TIDEMARK_") || command.includes(home)) return true;
  return cwd === home || cwd.endsWith(".tidemark") || command.includes("guards.toml");
}

/** Built-in, then personal, then team: nothing in a repository is read until the user's own guards have had their say. */
export function decide(workspace: Workspace, tool: ToolCall, cwd: string, deadline: number): GuardDecision {
  const decision: GuardDecision = { hits: [], problems: [] };
  if (tool.kind !== "shell" && tool.kind !== "write") return decision;
  const { config, home, env } = workspace;
  const builtIn = config["guards.builtin"] && mayConcernUs(tool, cwd, home.dir);
  const files = guardScopes(workspace).flatMap((scope) => {
    const stats = scope === "personal" || config.enabled ? statOf(guardsFile(workspace, scope)) : undefined;
    return stats ? { scope, stats } : [];
  });
  if (!builtIn && files.length === 0) return decision;

  const call = readCall(tool, cwd, userHome(env));
  // The way out of the first-turn lock is never shut.
  if (call.writes.length === 0 && call.commands.every(isAck)) return decision;
  const own = builtIn ? builtInHit(workspace, tool, call) : undefined;
  if (own) return { hits: [own], problems: [], refusal: own };
  for (const { scope, stats } of files) {
    const { hits, problems } = findHits(workspace, scope, stats, call, deadline);
    decision.hits.push(...hits);
    decision.problems.push(...problems);
    decision.refusal = hits.find(({ guard }) => guard.action === "refuse");
    if (decision.refusal) break;
  }
  return decision;
}
