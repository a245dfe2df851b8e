import { join } from "node:path";
import { sandbox } from "./sandbox.ts";

/** A folder name that breaks careless quoting. */
export const AWKWARD_FOLDER = "a b/it's (x86) $é";

/** A sandbox with one agent's hooks installed from an awkward path, in the full profile. `box.state` is that path. */
export function installed(host, { args = [], ...options } = {}) {
  const box = sandbox(options);
  box.state = join(box.dir, AWKWARD_FOLDER);
  box.env.TIDEMARK_HOME = box.state;
  const { status, stderr } = box.cli(["install-hooks", "--cli", host, ...args]);
  if (status !== 0) throw new Error(stderr);
  box.cli(["config", "set", "profile", "full"]);
  return box;
}
