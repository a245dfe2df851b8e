import { detectStack } from "../../workspace/language.ts";
import { projectKeys } from "../../workspace/project-identity.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** The `scopeKey`s whose memories hold in this workspace, the narrowest first. */
export function scopeKeysHere(workspace: Workspace, keys = projectKeys(workspace)): string[] {
  return [
    ...keys.map((key) => `project:${key}`),
    ...detectStack(workspace).languages.map((language) => `language:${language}`),
    "universal",
  ];
}
