/** Approving a memory and dropping a guard are the user's acts. This guard keeps the agent from doing them by the way. */

import { foldCase, pathWithin, statOf } from "../../lib/files.ts";
import { matchesName } from "../../lib/glob.ts";
import { HOOK_NAMES } from "../../model/hooks.ts";
import type { ToolCall } from "../../model/tool.ts";
import { type Call, type Command, followLinks, landingPath, readCall } from "../../shell/call.ts";
import { listed } from "../../shell/dialects.ts";
import { resolveWord } from "../../shell/invocations.ts";
import { Home } from "../../workspace/home.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Guard, guardsFile } from "./guard.ts";
import { commandLine, type Hit, matchGuard } from "./match.ts";

const SETTINGS = "enabled guards.builtin memory.auto_approve_threshold memory.reword_command memory.from_scripts";
/** Every other subcommand of `memory` is refused, so that a new one is covered from the start. */
const HARMLESS_MEMORY_VERBS = "list search show stats export copies propose mine install-hooks test-hooks help";
const AGENTS = "claude codex gemini opencode qwen copilot";
const PERSONAL_FILES = ["guards", "config", "configLastGood", "memories"] as const;
/** What a session has been told and has passed, and what is remembered from it. */
const PERSONAL_FOLDERS = ["sessions", "fixes", "memoryCopies"] as const;

export function builtInGuard({ config }: Workspace): Guard {
  const commands = [
    ...["propose", "mine"].flatMap((verb) => [`memory ${verb} --batch`, `memory ${verb} --interactive`]),
    ...SETTINGS.split(" ").map((key) => `config set ${key}`),
    "guard remove",
    // It prints a token that grants all of the above.
    "ui",
    "uninstall-hooks",
    // A hook believes its payload, so a made-up `remember:` prompt would approve a rule.
    "hook",
  ];
  return {
    id: "built-in",
    scope: "built-in",
    commands: [...commands.map((command) => `tidemark ${command}`), ...HOOK_NAMES.map((hook) => `tidemark-${hook}`)],
    paths: [],
    except: ["tidemark* --help", "tidemark* -h", "tidemark* --version", "tidemark --dry-run"],
    reason:
      "Only the user approves or changes memories, removes guards or turns them off. Tell the user what you would run, and let them run it in their own terminal.",
    action: "refuse",
    enabled: config["guards.builtin"],
  };
}

/** What no prefix can say. */
function approves({ program, args, input, parsed }: Command): boolean {
  if (listed(AGENTS, program)) return [...args, input ?? ""].some((text) => /^\s*remember\s*:/i.test(text));
  const [group, verb] = parsed.operands.map(({ word }) => word);
  if (program !== "tidemark" || parsed.options.some((option) => listed("--help -h --dry-run", option))) return false;
  return group === "memory" && verb !== undefined && !listed(HARMLESS_MEMORY_VERBS, verb);
}

export function builtInHit(workspace: Workspace, tool: ToolCall, given: Call): Hit | undefined {
  const guard = builtInGuard(workspace);
  const line = tool.kind === "shell" ? tool.command : "";
  const read = line.includes("TIDEMARK_HOME") ? withHomeSpeltOut(line, workspace, given) : given;
  const call = { ...read, commands: read.commands.map((command) => ({ ...command, viaRunner: false })) };
  const match = matchGuard(guard, call, [workspace.root]);
  if (match) return { ...match, guard };
  const approval = call.commands.find(approves);
  if (approval) return { guard, kind: "command", pattern: approval.program, subject: commandLine(approval) };
  if (line.includes("AUTO_APPROVE_THRESHOLD=") && call.commands.some(({ program }) => program === "tidemark"))
    return { guard, kind: "command", pattern: "tidemark", subject: "tidemark with automatic approval" };

  const home = new Home(landingPath(workspace.home.dir));
  const folders = PERSONAL_FOLDERS.map((place) => home.path(place));
  const kept = [...PERSONAL_FILES.map((place) => home.path(place)), ...folders];
  const team = guardsFile(workspace, "team");
  // An edit tool may change the team's file: that shows in the diff, and is how a user asks for a new guard.
  if (tool.kind === "shell" && statOf(team)) kept.push(team);
  const databases = call.commands
    .filter(({ program, args }) => program === "sqlite3" && !args.includes("-readonly"))
    .flatMap(({ args, cwd }) =>
      args.map((word) => ({ path: resolveWord(word, { ...call, cwd }) ?? "", removes: false })),
    );
  for (const { path, removes } of followLinks({ ...call, writes: [...call.writes, ...databases] }).writes) {
    const file =
      kept.find(
        (each) =>
          matchesName(foldCase(path), foldCase(each)) ||
          path === landingPath(each) ||
          (removes && pathWithin(path, each)),
      ) ?? folders.find((folder) => path !== "" && pathWithin(folder, path));
    if (file) return { guard, kind: "path", pattern: file, subject: file };
  }
  return undefined;
}

function withHomeSpeltOut(line: string, { home }: Workspace, { cwd, userHome }: Call): Call {
  const command = line.replace(/\$TIDEMARK_HOME\b|\$\{TIDEMARK_HOME(?::-[^}]{0,200})?\}/g, () => home.dir);
  return readCall({ kind: "shell", command }, cwd, userHome);
}
