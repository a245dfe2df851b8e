/** A repository may be a workspace of several projects, each in `projects/PROJ-NNN-slug`. */
import { join } from "node:path";
import { listDir, statOf } from "../lib/files.ts";

const MAX_SLUG_LENGTH = 50;

export function isProjectId(id: string): boolean {
  return (
    id.length <= "PROJ-000-".length + MAX_SLUG_LENGTH && /^PROJ-(?!000)\d{3}-[a-z][a-z0-9]*(?:-[a-z0-9]+)*$/.test(id)
  );
}

/** The project's folder, if the id is well-formed and the folder exists. */
export function projectDir(root: string, id: string): string | undefined {
  if (id === "" || !isProjectId(id)) return undefined;
  const dir = join(root, "projects", id);
  return statOf(dir)?.isDirectory() ? dir : undefined;
}

export function listProjects(root: string): string[] {
  const folders = listDir(join(root, "projects")).filter((entry) => !entry.isFile());
  return folders
    .map((entry) => entry.name)
    .filter(isProjectId)
    .sort();
}
