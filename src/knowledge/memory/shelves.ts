import { detectStack } from "../../workspace/language.ts";
import { projectKeys } from "../../workspace/project-identity.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** The shelves whose memories hold in this workspace. */
export function shelvesHere(workspace: Workspace, keys = projectKeys(workspace)): string[] {
  return [
    "universal",
    ...detectStack(workspace).languages.map((language) => `language:${language}`),
    ...keys.map((key) => `project:${key}`),
  ];
}
