import type { Host } from "../../model/host.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { IsWrittenDown } from "../memory/propose.ts";
import { instructionMatcher } from "./instructions.ts";

/** Reads the agents' instruction files only once there is a rule to look for. */
export function writtenDown(workspace: Workspace, hosts: readonly Host[]): IsWrittenDown {
  let match: ReturnType<typeof instructionMatcher> | undefined;
  return (text) => {
    match ??= instructionMatcher(workspace, hosts);
    return match(text)?.relation === "repeat";
  };
}
