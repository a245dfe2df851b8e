/** The rules for the files that a tool call reads or edits, and for the command that it runs or leads up to. */
import type { IndexBody } from "../../knowledge/rules/index-file.ts";
import { type RuleIndex, withBody } from "../../knowledge/rules/rule-index.ts";
import { EDIT, rulesForAction, rulesForFiles } from "../../knowledge/rules/search.ts";
import { isTold } from "../../knowledge/rules/told.ts";
import { digestOf } from "../../model/rule.ts";
import type { ToolCall } from "../../model/tool.ts";
import { readCall } from "../../shell/call.ts";
import { readsOf } from "../../shell/reads.ts";
import { userHome } from "../../workspace/home.ts";
import type { HookContext } from "../feature.ts";
import { listenerOf, RULES, type RulesDraft } from "./telling.ts";

/** What lies beyond is a script or a file's content. */
const MAX_COMMAND_LENGTH = 4000;
const MAX_FILES = 50;
/** Every hook reads them from the journal. */
const MAX_SPENT_CUES = 30;

interface Action {
  /** The command line, or `EDIT`. */
  command: string;
  files(): string[];
}

function actionOf(tool: ToolCall, { event, workspace }: HookContext): Action | undefined {
  if (tool.kind === "read" || tool.kind === "write")
    return { command: tool.kind === "write" ? EDIT : "", files: () => tool.paths };
  if (tool.kind !== "shell") return undefined;
  const command = tool.command.slice(0, MAX_COMMAND_LENGTH);
  // Some agents read every file through the shell.
  const files = (): string[] => {
    const call = readCall({ kind: "shell", command }, event.cwd, userHome(workspace.env));
    return [...call.writes.map(({ path }) => path), ...readsOf(call)];
  };
  return { command, files };
}

function offerForCues(draft: RulesDraft, index: IndexBody, context: HookContext, action: Action, cues: string[]): void {
  const { event, workspace, journal } = context;
  const triggers = index.part("triggers").filter(({ cue }) => cues.includes(cue));
  const before = draft.lines.length;
  if (triggers.some(({ glob }) => glob))
    draft.offer(index, rulesForFiles(triggers, action.files().slice(0, MAX_FILES), event.cwd, workspace.root), "file");
  draft.offer(index, rulesForAction(triggers, action.command), "action");
  const listener = listenerOf(context);
  if (draft.lines.length > before) {
    // Calls run side by side, and only one of them is to bring these rules.
    const name = digestOf(`${listener} ${journal.get(RULES).rewinds} ${draft.lines.map(({ digest }) => digest)}`);
    if (!journal.claim(`rules-${name}`, "cycle", true)) draft.lines.length = before;
  } else if (!event.subagent && journal.get(RULES).spentCues.length < MAX_SPENT_CUES) {
    const open = triggers.filter(({ places }) => places.some((at) => !isTold(context, listener, index.digest(at))));
    const spentCues = cues.filter((each) => !open.some(({ cue }) => cue === each));
    if (spentCues.length > 0) journal.add(RULES, { spentCues });
  }
}

/** Most calls hold no cue, or only those whose rules have all been told, and then the index's header is all that is read. */
export function offerForCall(draft: RulesDraft, index: RuleIndex, context: HookContext, tool: ToolCall): void {
  const { event, workspace, journal } = context;
  const action = index.header.cues === undefined ? undefined : actionOf(tool, context);
  if (!action) return;
  const folder = event.cwd === workspace.root ? "" : event.cwd;
  const text = `${folder} ${action.command} ${tool.kind === "read" || tool.kind === "write" ? tool.paths.join(" ") : ""}`;
  const spent = event.subagent ? [] : journal.get(RULES).spentCues;
  const cues = index.header.cues?.split("\n").filter((cue) => text.includes(cue) && !spent.includes(cue)) ?? [];
  if (cues.length > 0) withBody(index, (body) => offerForCues(draft, body, context, action, cues));
}
