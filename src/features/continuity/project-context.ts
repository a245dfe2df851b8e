import { basename, join, resolve } from "node:path";
import { peekText, statOf } from "../../lib/files.ts";
import { gitConfig, gitDirs, gitState } from "../../lib/git.ts";
import { clip } from "../../lib/text.ts";
import type { Item } from "../../model/blocks/block.ts";
import { detectStack } from "../../workspace/language.ts";
import { isProjectId, listProjects } from "../../workspace/subprojects.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Feature } from "../feature.ts";

function lacksPreCommitHook(root: string): boolean {
  if (!statOf(join(root, ".pre-commit-config.yaml")) && !statOf(join(root, ".pre-commit-config.yml"))) return false;
  const dirs = gitDirs(root);
  if (!dirs) return false;
  const hooks = resolve(root, gitConfig(dirs).get("core.hookspath") ?? join(dirs.common, "hooks"));
  return !peekText(join(hooks, "pre-commit"));
}

/** What to say about a `projects/` workspace, and the projects to choose from where none is active. */
function workspaceStatus({ root, config, projectDir }: Workspace): { line: string; choices: string[] } | undefined {
  const id = clip(config.project, 60);
  if (projectDir) return { line: `Active project: ${id} (projects/${id})`, choices: [] };
  const choices = listProjects(root);
  if (id === "")
    return choices.length > 0 ? { line: "No active project. TIDEMARK_PROJECT selects one.", choices } : undefined;
  const cause = isProjectId(id) ? "its folder is missing" : "not of the form PROJ-NNN-slug";
  return { line: `Invalid project "${id}": ${cause}. TIDEMARK_PROJECT selects one.`, choices };
}

export const projectContext: Feature = {
  name: "project-context",
  run({ workspace, start }) {
    if (!workspace.config["project_context.enabled"]) return undefined;
    const { root } = workspace;
    const git = gitState(root);
    const branch = git && (git.branch ?? (git.head && `detached at ${git.head.slice(0, 7)}`));
    const { languages } = detectStack(workspace);
    const status = workspaceStatus(workspace);
    const warning = lacksPreCommitHook(root) && 'The pre-commit hook is not installed: run "pre-commit install".';
    const facts: [string | false | null | undefined, number][] = [
      [`Project: ${clip(basename(root), 60)}`, 0],
      [`Root: ${root}`, 3],
      [branch && `Branch: ${clip(branch, 80)}`, 1],
      [languages.length > 0 && `Language: ${languages.join(", ")}`, 1],
      [warning, 2],
      [status?.line, 1],
    ];
    const items = facts.flatMap(([text, rank]): Item[] => (text ? [{ text, rank }] : []));
    const choices = (status?.choices ?? []).map((text) => ({ text, rank: 4 }));
    const greeting = [`watching ${clip(basename(root), 40)}.`, status && `${status.line.replace(/\.$/, "")}.`, warning];
    return {
      block: {
        tag: "project-context",
        budget: 150,
        reason: "the session started",
        sections: [{ items }, { title: "Projects:", separator: ", ", items: choices }],
      },
      notice: start === "compact" ? undefined : greeting.filter(Boolean).join(" "),
    };
  },
};
