import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { HOOK_TIMEOUT, type Installer, servedInputFor, type WiredHook } from "../../hosts/shared/installer.ts";
import { servedAnswer, servedRequest } from "../../hosts/shared/served.ts";
import { pathWithin, statOf } from "../../lib/files.ts";
import { removeScratch } from "../../lib/scratch.ts";
import type { Env } from "../../model/event.ts";
import { Home, userHome } from "../../workspace/home.ts";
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
  const [home, cwd] = [new Home(join(scratch, "trial-state")), join(scratch, "trial-project")];
  mkdirSync(cwd);
  try {
    for (const { program } of hooks) mirror(dirname(program), scratch, env);
    return hooks.map((wired) => {
      const [program = "", ...args] = wired.argv;
      const payload = installer.samplePayload(wired.hook, wired.event, { sessionId: "trial", cwd });
      const input = wired.served ? servedRequest(servedInputFor(installer, payload)) : JSON.stringify(payload);
      const logged = readLog(home).length;
      const started = performance.now();
      const run = spawnSync(program, args, {
        cwd,
        input,
        env: {
          PATH: env.PATH,
          SystemRoot: env.SystemRoot,
          HOME: scratch,
          USERPROFILE: scratch,
          TIDEMARK_HOME: home.dir,
        },
        encoding: "utf8",
        timeout: HOOK_TIMEOUT * 1000,
      });
      const ms = Math.round((performance.now() - started) * 10) / 10;
      const output = wired.served ? servedAnswer(run.stdout ?? "") : run.stdout;
      const silence = output === undefined ? 'the MCP server did not answer. Run "tidemark install-hooks".' : undefined;
      const failure = !statOf(wired.program)
        ? `${wired.program} is missing. Run "tidemark install-hooks".`
        : (run.error?.message ??
          (run.status === 0
            ? (readLog(home)[logged]?.message ?? silence)
            : `exit ${run.status}: ${run.stderr.trim()}`));
      return { ...wired, ms, ok: failure === undefined, result: failure ?? summarise(output ?? "") };
    });
  } finally {
    removeScratch(scratch);
  }
}

/** Lets a command that says `$HOME/…` find its program under the throwaway home. */
function mirror(folder: string, scratch: string, env: Env): void {
  const inner = pathWithin(userHome(env), folder);
  if (!inner || process.platform === "win32" || !statOf(folder) || statOf(join(scratch, inner))) return;
  mkdirSync(dirname(join(scratch, inner)), { recursive: true });
  symlinkSync(folder, join(scratch, inner));
}

function summarise(output: string): string {
  const tags = [...output.matchAll(/[<[]\/([a-z-]+)[>\]](?:\\n\\n|")/g)].map((match) => match[1]);
  if (tags.length > 0) return tags.join(", ");
  return output.trim().length > "{}".length ? `${Buffer.byteLength(output)} bytes of text` : "nothing to say";
}
