import type { ToolCall } from "../../model/tool.ts";
import { type Call, isAck, MAX_COMMAND_LENGTH, readCall } from "../../shell/call.ts";
import { onDisk } from "../../shell/on-disk.ts";
import { userHome } from "../../workspace/home.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { builtInHit } from "./built-in.ts";
import { type Findings, findHits, guardFiles, type Hit } from "./lookup.ts";

type Guarded = Extract<ToolCall, { kind: "shell" | "write" }>;

export interface GuardDecision extends Findings {
  /** The hit that refuses the call; the others only warn. */
  refusal?: Hit;
  /** Undefined when no guard had to read it. */
  call?: Call;
}

/** Most calls name nothing of ours, and are spared the built-in guard's closer look. */
function mayConcernUs(tool: Guarded, cwd: string, home: string): boolean {
  const isOurs = (text: string): boolean => text.includes(home) || text.includes(".tidemark");
  if (tool.kind === "write")
    return isOurs(cwd) || tool.paths.some((path) => path.endsWith(".toml") || path.endsWith(".db") || isOurs(path));
  const { command, folder = "" } = tool;
  const cues = ["tidemark", "TIDEMARK", "guards.toml", "remember", "Remember", "REMEMBER", home];
  return cues.some((cue) => command.includes(cue)) || isOurs(cwd) || isOurs(folder);
}

/** Built-in, then personal, then team: nothing in a repository is read until the user's own guards have had their say. */
export function decide(workspace: Workspace, tool: ToolCall, cwd: string, deadline: number): GuardDecision {
  const decision: GuardDecision = { hits: [], requirements: [], problems: [] };
  if (tool.kind !== "shell" && tool.kind !== "write") return decision;
  const { config, home, env } = workspace;
  const builtIn = config["guards.builtin"] && mayConcernUs(tool, cwd, home.dir);
  const files = guardFiles(workspace);
  if (!builtIn && files.length === 0) return decision;

  const call = onDisk(readCall(tool, cwd, userHome(env)));
  decision.call = call;
  if (tool.kind === "shell" && tool.command.length > MAX_COMMAND_LENGTH)
    decision.unchecked = `this command was not checked in full: guards read only its first ${MAX_COMMAND_LENGTH} characters.`;
  // The way out of the first-turn lock is never shut.
  if (call.writes.length === 0 && call.commands.every(isAck)) return decision;
  const own = builtIn ? builtInHit(workspace, tool, call) : undefined;
  if (own) return { ...decision, hits: [own], refusal: own };
  for (const file of files) {
    const { hits, requirements, problems, unchecked } = findHits(workspace, file, call, deadline);
    decision.hits.push(...hits);
    decision.requirements.push(...requirements);
    decision.problems.push(...problems);
    decision.unchecked ??= unchecked;
    decision.refusal = hits.find(({ guard }) => guard.action === "refuse");
    if (decision.refusal) break;
  }
  return decision;
}
