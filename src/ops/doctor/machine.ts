/** Traits of a machine that tidemark cannot mend. */
import { statfsSync } from "node:fs";
import { listDir, statOf } from "../../lib/files.ts";
import type { Env } from "../../model/event.ts";
import { type Verdict, warning } from "./finding.ts";

/** By the numbers that Linux gives them. */
const NETWORK_FILE_SYSTEMS = new Map([
  [0x6969, "NFS"],
  [0x517b, "SMB"],
  [0xfe534d42, "SMB"],
  [0xff534d42, "SMB"],
  [0x5346414f, "AFS"],
]);

export interface Machine {
  /** The type of the home's file system. */
  fileSystem?: number;
  /** The names of the program loaders in `/lib` and `/lib64`. */
  loaders?: string[];
}

export function observeMachine(home: string): Machine {
  if (process.platform !== "linux") return {};
  const libraries = ["/lib", "/lib64"].flatMap((folder) => listDir(folder).map(({ name }) => name));
  return {
    fileSystem: statOf(home) && statfsSync(home).type >>> 0,
    loaders: libraries.filter((name) => name.startsWith("ld-")),
  };
}

export function checkMachine({ fileSystem = 0, loaders }: Machine, home: string, env: Env): Verdict[] {
  const verdicts: Verdict[] = [];
  const network = NETWORK_FILE_SYSTEMS.get(fileSystem);
  if (network)
    verdicts.push(
      warning(
        `${home} is on ${network}. If two machines use it at once, the databases can be damaged and records lost.`,
        'Set TIDEMARK_HOME to a folder on a local disk, move the files there, and run "tidemark install-hooks".',
      ),
    );
  if (loaders && !loaders.some((name) => name.startsWith("ld-linux")))
    verdicts.push(
      warning(
        "This system has no glibc in the usual place, so a release archive will not run.",
        "Upgrade through npm.",
      ),
    );
  for (const name of ["BUN_OPTIONS", "BUN_BE_BUN"].filter((each) => env[each]))
    verdicts.push(
      warning(`${name} is set. tidemark's runtime obeys it, and hooks may fail.`, "Unset it for your agent."),
    );
  return verdicts;
}
