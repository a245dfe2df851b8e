import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HOOK_TIMEOUT, type Installer, type WiredHook } from "../../hosts/shared/installer.ts";
import { statOf } from "../../lib/files.ts";
import type { Env } from "../../model/event.ts";
import { Home } from "../../workspace/home.ts";
import { readLog } from "../../workspace/log.ts";

export interface Trial extends WiredHook {
  ok: boolean;
  ms: number;
  /** What it answered, or why it failed. */
  result: string;
}

/** Runs installed commands as the host would, in a throwaway home and folder so that no real session is touched. */
export function tryHooks(installer: Installer, hooks: WiredHook[], env: Env): Trial[] {
  const scratch = mkdtempSync(join(tmpdir(), "tidemark-trial-"));
  const [home, cwd] = [new Home(join(scratch, "home")), join(scratch, "project")];
  mkdirSync(cwd);
  try {
    return hooks.map((wired) => {
      const [program = "", ...args] = wired.argv;
      const input = JSON.stringify(installer.samplePayload(wired.hook, wired.event, { sessionId: "trial", cwd }));
      const logged = readLog(home).length;
      const started = performance.now();
      const run = spawnSync(program, args, {
        cwd,
        input,
        env: { PATH: env.PATH, SystemRoot: env.SystemRoot, HOME: scratch, TIDEMARK_HOME: home.dir },
        encoding: "utf8",
        timeout: HOOK_TIMEOUT * 1000,
      });
      const ms = Math.round((performance.now() - started) * 10) / 10;
      const failure = !statOf(wired.program)
        ? `${wired.program} is missing. Run "tidemark install-hooks".`
        : (run.error?.message ??
          (run.status === 0 ? readLog(home)[logged]?.message : `exit ${run.status}: ${run.stderr.trim()}`));
      return { ...wired, ms, ok: failure === undefined, result: failure ?? summarise(run.stdout) };
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function summarise(output: string): string {
  const tags = [...output.matchAll(/[<[]\/([a-z-]+)[>\]](?:\\n\\n|")/g)].map((match) => match[1]);
  if (tags.length > 0) return tags.join(", ");
  return output.trim().length > "{}".length ? `${Buffer.byteLength(output)} bytes of text` : "nothing to say";
}
