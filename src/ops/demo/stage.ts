/** A made-up home and repository in a temporary folder, with the real binaries to run in them. */

import { spawnSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { HOSTS } from "../../hosts/registry.ts";
import { UserError } from "../../lib/errors.ts";
import { canonicalPath, writeAtomic } from "../../lib/files.ts";
import type { Json } from "../../lib/json.ts";
import { removeScratch } from "../../lib/scratch.ts";
import type { Env, HostName } from "../../model/event.ts";
import type { HookName } from "../../model/hooks.ts";
import type { Runtime } from "../../session/session.ts";
import { readLog } from "../../workspace/log.ts";
import { openWorkspace } from "../../workspace/workspace.ts";
import { binaryName, ownBinaries, wiringFor } from "../install/binaries.ts";

/** Enough of a repository for tidemark, which reads git's files and never runs git. */
const REPOSITORY = {
  ".git/HEAD": "ref: refs/heads/upload-retries\n",
  "package.json": '{ "name": "uploader" }\n',
  "tsconfig.json": "{}\n",
};

export interface Stage {
  dir: string;
  cwd: string;
  runtime: Runtime;
  hook(host: HostName, hook: HookName, payload: Json): void;
  /** Returns what the command printed. */
  cli(...args: string[]): string;
  remove(): void;
}

export function openStage(): Stage {
  const binaries = ownBinaries();
  const cli = binaries.get(binaryName()) ?? process.execPath;
  const dir = canonicalPath(mkdtempSync(join(tmpdir(), "tidemark-demo-")));
  const cwd = join(dir, "uploader");
  for (const [path, content] of Object.entries(REPOSITORY)) writeAtomic(join(cwd, path), content);
  const env: Env = {
    HOME: dir,
    USERPROFILE: dir,
    TIDEMARK_HOME: join(dir, ".tidemark"),
    SystemRoot: process.env.SystemRoot,
  };
  const workspace = openWorkspace(cwd, env);

  function run(program: string, args: string[], input = ""): string {
    const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, input, encoding: "utf8" });
    const fault =
      error?.message ?? (status === 0 ? readLog(workspace.home)[0]?.message : stderr.trim() || `exit status ${status}`);
    if (fault !== undefined) throw new UserError(`the demo stopped at ${[program, ...args].join(" ")}: ${fault}`);
    return stdout;
  }

  return {
    dir,
    cwd,
    runtime: { workspace, hosts: HOSTS, deadline: Infinity, log: console.error },
    hook(host, hook, payload) {
      const [program = "", ...args] = wiringFor(dirname(cli), host, [...binaries.keys()]).hooks[hook];
      // The CLI may have been given another name.
      run(program === join(dirname(cli), binaryName()) ? cli : program, args, JSON.stringify(payload));
    },
    cli: (...args) => run(cli, args),
    remove: () => removeScratch(dir),
  };
}
