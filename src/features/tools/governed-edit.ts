import { join } from "node:path";
import { MAX_PATTERN_LENGTH } from "../../knowledge/guards/guard.ts";
import { pathWithin, peekText } from "../../lib/files.ts";
import { matchesGlob } from "../../lib/glob.ts";
import { lines } from "../../model/blocks/block.ts";
import { withinBytes } from "../../model/blocks/within-bytes.ts";
import { higherLevel } from "../../model/criticality.ts";
import type { ToolCall } from "../../model/tool.ts";
import { followLinks, readCall } from "../../shell/call.ts";
import { userHome } from "../../workspace/home.ts";
import type { HookContext, Outcome } from "../feature.ts";

interface Escalation {
  path: string;
  rule: string;
  level: "C3" | "C4";
  what: string;
}

const ADR_HEAD_LENGTH = 4000;

/** `Status: Accepted` in a line, a table row or front matter, or the first word under a Status heading. */
function isSettledRecord(file: string): boolean {
  const head = peekText(file)?.slice(0, ADR_HEAD_LENGTH) ?? "";
  return /^[^\w\n]{0,10}status\W{1,20}(?:accepted|approved|baselined)\b/im.test(head);
}

function escalationFor({ workspace, event, journal, deadline }: HookContext, path: string): Escalation | undefined {
  const { config, root } = workspace;
  const under = (globs: string[]): boolean =>
    globs.some((glob) => glob.length <= MAX_PATTERN_LENGTH && Date.now() < deadline && matchesGlob(glob, path));
  if (under(config["governance.c4_paths"])) return { path, rule: "AE-001", level: "C4", what: "a founding document" };
  const isRecord = under(config["governance.adr_paths"]);
  // After the edit, the file no longer tells whether it was settled before.
  const mayBeSettled = event.kind === "pre-tool" || journal.state.escalated === "C4";
  if (isRecord && mayBeSettled && isSettledRecord(join(root, path)))
    return { path, rule: "AE-004", level: "C4", what: "an accepted decision record" };
  if (isRecord) return { path, rule: "AE-003", level: "C3", what: "a decision record" };
  return under(config["governance.c3_paths"]) ? { path, rule: "AE-002", level: "C3", what: "a rule file" } : undefined;
}

export function judgeGovernedEdit(context: HookContext, tool: ToolCall): Outcome | undefined {
  const { event, journal, workspace } = context;
  const { writes } = followLinks(readCall(tool, event.cwd, userHome(workspace.env)));
  const found = writes.flatMap((write) => {
    const path = pathWithin(workspace.root, write.path);
    return (path && escalationFor(context, path)) || [];
  });
  const top = found.find(({ level }) => level === "C4") ?? found[0];
  if (!top || higherLevel(top.level, journal.state.escalated) !== top.level) return undefined;
  const { path, rule, level, what } = top;
  if (journal.state.escalated !== level) journal.append({ k: "escalated", level });
  const listener = event.subagent ? "subagent" : "main";
  if (!context.carriesCallNotes || !journal.claim(`governance-${level}-${listener}`, "session")) return undefined;
  const section = lines(
    `${withinBytes(path, 180)} is ${what}, so this session is now ${level === "C3" ? "at least C3" : level} (${rule}).`,
    "Review the change with the care that this level asks for, mention it in your summary, and carry on.",
  );
  return { block: { tag: "governance", budget: 120, reason: `${rule}: an edit to ${what}`, sections: [section] } };
}
