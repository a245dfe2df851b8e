/** Changes `.tidemark/rules.md`, and leaves the rest of the file as it is. */
import { dirname, join } from "node:path";
import { openForEdit, requireInside } from "../../lib/edit-file.ts";
import { UserError } from "../../lib/errors.ts";
import { canonicalPath, readText, statOf, writeAtomic } from "../../lib/files.ts";
import { parseMarkdown } from "../../lib/markdown.ts";
import { redact } from "../../lib/redact.ts";
import { oneLine } from "../../lib/text.ts";
import { MAX_RULE_BYTES } from "../../model/rule.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { teamRulesPath } from "./places.ts";
import { formatTeamRule, type RuleDraft, type TeamRule, teamRulesIn } from "./rules-file.ts";

/** New rules go under a heading of their own, where none such as "Never" can change their meaning. */
const HEADING = "Team rules";

export interface TeamChange {
  path: string;
  rule: TeamRule;
  /** False when the file already said so. */
  changed: boolean;
}

function rulesIn(lines: string[], path: string): TeamRule[] {
  return teamRulesIn(parseMarkdown(lines.join("\n"), path));
}

export function listTeamRules(root: string): TeamRule[] {
  const path = teamRulesPath(root);
  return teamRulesIn(parseMarkdown(readText(path) ?? "", path));
}

/** `edit` changes the lines in place. */
function editing({ root, home, inGit }: Workspace, edit: (lines: string[], path: string) => TeamRule): TeamChange {
  const path = teamRulesPath(root);
  if (canonicalPath(dirname(path)) === canonicalPath(home.dir))
    throw new UserError(`${dirname(path)} holds your personal settings. Run this in a repository.`);
  requireInside(root, path);
  return home.withEditLock(path, () => {
    const file = openForEdit(path, 0o644);
    const lines = (file.text ?? "").split("\n");
    const rule = edit(lines, path);
    const changed = lines.join("\n") !== file.text;
    if (changed && !home.readOnly) {
      file.save(lines.join("\n"));
      // With this, git keeps both of two rules that branches add at one place.
      const attributes = join(dirname(path), ".gitattributes");
      if (inGit && !statOf(attributes)) writeAtomic(attributes, "rules.md merge=union\n", { mode: 0o644 });
    }
    return { path, rule, changed };
  });
}

function remove(lines: string[], { line, lastLine }: TeamRule): void {
  let last = lastLine;
  while (last > line && lines[last - 1]?.trim() === "") last--;
  lines.splice(line - 1, last - line + 1);
}

/** In alphabetical order, so that two branches seldom add at the same line. */
function insert(lines: string[], path: string, written: string): void {
  const own = parseMarkdown(lines.join("\n"), path).items.filter(
    ({ headings, parent, leadIn, quoted }) => headings.join() === HEADING && !parent && !leadIn && !quoted,
  );
  const next = own.find(({ text }) => `- ${text}`.toLowerCase() > written.toLowerCase());
  let at = next ? next.line - 1 : (own.at(-1)?.lastLine ?? lines.length);
  while (!next && at > 0 && lines[at - 1]?.trim() === "") at--;
  const heading = own.length > 0 || lines[at - 1] === `# ${HEADING}` ? [] : [...(at > 0 ? [""] : []), `# ${HEADING}`];
  lines.splice(at, 0, ...heading, ...(own.length > 0 ? [] : [""]), written);
  if (lines.at(-1) !== "") lines.push("");
}

function put(lines: string[], path: string, draft: RuleDraft): TeamRule {
  const text = oneLine(redact(draft.text));
  if (text === "" || Buffer.byteLength(text) > MAX_RULE_BYTES)
    throw new UserError(`a rule has 1 to ${MAX_RULE_BYTES} bytes, and this has ${Buffer.byteLength(text)}.`);
  const find = (): TeamRule | undefined => rulesIn(lines, path).find((rule) => rule.text === text);
  const known = find();
  const wanted = { text, paths: draft.paths ?? known?.paths ?? [], pinned: draft.pinned ?? known?.pinned ?? false };
  if (known && formatTeamRule(known) === formatTeamRule(wanted)) return known;
  if (known) remove(lines, known);
  insert(lines, path, formatTeamRule(wanted));
  const added = find();
  if (added && formatTeamRule(added) === formatTeamRule(wanted)) return added;
  throw new UserError(
    `${path}: the rule would not read back as written. Close any code fence or comment that is open at the file's end, and give paths with --path. Nothing was changed.`,
  );
}

function take(lines: string[], path: string, id: string): TeamRule {
  const rule = rulesIn(lines, path).find((each) => each.id === id);
  if (!rule) throw new UserError(`${path}: there is no rule ${id}. It may have been edited.`);
  remove(lines, rule);
  return rule;
}

/** Only the words, the paths and the pin are written. A rule that is already there gets the paths and pin given. */
export function addTeamRule(workspace: Workspace, draft: RuleDraft): TeamChange {
  return editing(workspace, (lines, path) => put(lines, path, draft));
}

export function editTeamRule(workspace: Workspace, id: string, change: Partial<RuleDraft>): TeamChange {
  return editing(workspace, (lines, path) => {
    const { text, paths, pinned } = take(lines, path, id);
    return put(lines, path, {
      text: change.text ?? text,
      paths: change.paths ?? paths,
      pinned: change.pinned ?? pinned,
    });
  });
}

export function removeTeamRule(workspace: Workspace, id: string): TeamChange {
  return editing(workspace, (lines, path) => take(lines, path, id));
}
