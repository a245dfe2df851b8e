/** The rules for the files that a tool call reads or edits, and for the command that it runs or leads up to. */
import type { IndexBody } from "../../knowledge/rules/index-file.ts";
import { EDIT, rulesForAction, rulesForFiles } from "../../knowledge/rules/search.ts";
import { digestOf } from "../../model/rule.ts";
import type { ToolCall } from "../../model/tool.ts";
import { readCall } from "../../shell/call.ts";
import { readsOf } from "../../shell/reads.ts";
import { userHome } from "../../workspace/home.ts";
import type { HookContext } from "../feature.ts";
import { listenerOf, type RulesDraft } from "./telling.ts";

/** What lies beyond is a script or a file's content. */
const MAX_COMMAND_LENGTH = 4000;
const MAX_FILES = 50;

/** Some agents read every file through the shell. */
function filesOfCommand(command: string, { event, workspace }: HookContext): string[] {
  const call = readCall({ kind: "shell", command }, event.cwd, userHome(workspace.env));
  return [...call.writes.map(({ path }) => path), ...readsOf(call)];
}

export function offerForCall(draft: RulesDraft, index: IndexBody, context: HookContext, tool: ToolCall): void {
  if (tool.kind !== "shell" && tool.kind !== "read" && tool.kind !== "write") return;
  const { cwd } = context.event;
  const { root } = context.workspace;
  const { paths, actions } = index.part("triggers");
  const command = tool.kind === "shell" ? tool.command.slice(0, MAX_COMMAND_LENGTH) : "";
  const before = draft.lines.length;
  // Parsing a command and resolving paths are slow, so they wait until a glob could match.
  const named = `${cwd === root ? "" : cwd} ${tool.kind === "shell" ? command : tool.paths.join(" ")}`;
  const globs = paths.filter((glob) => named.includes(glob[2]));
  if (globs.length > 0) {
    const files = tool.kind === "shell" ? filesOfCommand(command, context) : tool.paths;
    draft.offer(index, rulesForFiles(globs, files.slice(0, MAX_FILES), cwd, root), "file");
  }
  draft.offer(index, rulesForAction(actions, tool.kind === "write" ? EDIT : command), "action");
  if (draft.lines.length === before) return;
  // Calls run side by side, and only one of them is to bring these rules.
  const name = digestOf(`${listenerOf(context)} ${draft.lines.map(({ digest }) => digest)}`);
  if (!context.journal.claim(`rules-${name}`, "cycle", true)) draft.lines.length = before;
}
