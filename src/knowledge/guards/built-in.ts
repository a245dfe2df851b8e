/** Approving a memory and dropping a guard are the user's acts. This guard keeps the agent from doing them by the way. */

import { pathWithin, statOf } from "../../lib/files.ts";
import { matchesName } from "../../lib/glob.ts";
import type { ToolCall } from "../../model/tool.ts";
import { type Call, followLinks, landingPath, readCall } from "../../shell/call.ts";
import { resolveWord } from "../../shell/invocations.ts";
import { Home } from "../../workspace/home.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Guard, guardsFile } from "./guard.ts";
import type { Hit } from "./lookup.ts";
import { matchGuard } from "./match.ts";

const SETTINGS = ["enabled", "guards.builtin", "memory.auto_approve_threshold", "memory.reword_command"];
const PERSONAL_FILES = ["guards", "config", "memories"] as const;

export function builtInGuard({ config }: Workspace): Guard {
  const commands = [
    ...["add", "approve", "reject", "review", "edit", "import", "forget", "uninstall-hooks"].map(
      (verb) => `memory ${verb}`,
    ),
    ...["propose", "mine"].flatMap((verb) => [`memory ${verb} --batch`, `memory ${verb} --interactive`]),
    ...SETTINGS.map((key) => `config set ${key}`),
    "guard remove",
    // It prints a token that grants all of the above.
    "ui",
    "uninstall-hooks",
  ];
  return {
    id: "built-in",
    scope: "built-in",
    commands: commands.map((command) => `tidemark ${command}`),
    paths: [],
    except: ["tidemark --help", "tidemark -h", "tidemark --dry-run"],
    reason:
      "Only the user approves or changes memories, removes guards or turns them off. Tell the user what you would run, and let them run it in their own terminal.",
    action: "refuse",
    enabled: config["guards.builtin"],
  };
}

export function builtInHit(workspace: Workspace, tool: ToolCall, given: Call): Hit | undefined {
  const guard = builtInGuard(workspace);
  const line = tool.kind === "shell" ? tool.command : "";
  const call = line.includes("TIDEMARK_HOME") ? withHomeSpeltOut(line, workspace, given) : given;
  const match = matchGuard(guard, call, [workspace.root]);
  if (match) return { ...match, guard };
  if (line.includes("AUTO_APPROVE_THRESHOLD=") && call.commands.some(({ program }) => program === "tidemark"))
    return { guard, kind: "command", pattern: "tidemark", subject: "tidemark with automatic approval" };

  const home = new Home(landingPath(workspace.home.dir));
  const kept = PERSONAL_FILES.map((place) => home.path(place));
  const team = guardsFile(workspace, "team");
  // An edit tool may change the team's file: that shows in the diff, and is how a user asks for a new guard.
  if (tool.kind === "shell" && statOf(team)) kept.push(team);
  const databases = call.commands
    .filter(({ program, args }) => program === "sqlite3" && !args.includes("-readonly"))
    .flatMap(({ args, cwd }) =>
      args.map((word) => ({ path: resolveWord(word, { ...call, cwd }) ?? "", removes: false })),
    );
  for (const { path, removes } of followLinks({ ...call, writes: [...call.writes, ...databases] }).writes) {
    const file = kept.find(
      (each) => matchesName(path, each) || path === landingPath(each) || (removes && pathWithin(path, each)),
    );
    if (file) return { guard, kind: "path", pattern: file, subject: file };
  }
  return undefined;
}

function withHomeSpeltOut(line: string, { home }: Workspace, { cwd, userHome }: Call): Call {
  const command = line.replace(/\$TIDEMARK_HOME\b|\$\{TIDEMARK_HOME(?::-[^}]{0,200})?\}/g, () => home.dir);
  return readCall({ kind: "shell", command }, cwd, userHome);
}
