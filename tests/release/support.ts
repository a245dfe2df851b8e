import { mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { targetNamed } from "../../scripts/release/targets.ts";
import { madeUpSession } from "../../src/hosts/claude-code/made-up.ts";
import { VERSION } from "../../src/lib/version.ts";
import { DIST, ROOT } from "../support/sandbox.ts";

export const SLOW = 600_000;
export const PLATFORM = targetNamed("native").name;
export const SUITE = `tidemark-${VERSION}-${PLATFORM}.tar.xz`;
export const CLI_ALONE = `tidemark-cli-${VERSION}-${PLATFORM}.tar.xz`;

function mustRun(argv) {
  const { success, stderr } = Bun.spawnSync(argv, { cwd: ROOT });
  if (!success) throw new Error(`${argv.join(" ")}: ${stderr}`);
}

/** Links to one file count once. */
export function bytesOnDisk(paths) {
  const sizes = new Map(paths.map((path) => statSync(path)).map(({ ino, size }) => [ino, size]));
  return [...sizes.values()].reduce((sum, size) => sum + size);
}

let built = "";

/** The folder of this machine's release, which is built once for all tests. */
export function release() {
  if (built) return built;
  const out = join(DIST, "test-release");
  rmSync(out, { recursive: true, force: true });
  mustRun(["./compile.sh", "--release", "--out", out, "native"]);
  built = out;
  return out;
}

/** Unpacks the suite with the system's tar, and returns its top folder. */
export function unpackSuite(into) {
  mkdirSync(into, { recursive: true });
  mustRun(["tar", "-xf", join(release(), SUITE), "-C", into]);
  return join(into, SUITE.replace(".tar.xz", ""));
}

/** The program and arguments that Claude Code's settings in the sandbox give an event. */
export function wiredCommand(box, event) {
  const { command, args } = JSON.parse(box.read(join(box.home, ".claude", "settings.json"))).hooks[event][0].hooks[0];
  return [command, ...args];
}

/** The main job: takes a session through a compaction with the hooks as they are wired, and returns the resumption. */
export function resumeThroughWiring(box) {
  const session = madeUpSession({ id: "s1", cwd: box.cwd, transcript: join(box.home, "s1.jsonl") });
  const fire = (event, hook, fields) =>
    box.run(wiredCommand(box, event), { input: JSON.stringify(session.payload(hook, fields)) });
  session.prompt("Fix the login redirect loop");
  session.edit("src/login.ts");
  fire("PreCompact", "pre-compact", { trigger: "auto" });
  return fire("SessionStart", "session-start", { source: "compact" }).context;
}

export const RESUMED = /<resumption-context>.*Fix the login redirect loop.*src\/login\.ts/s;
