import { statSync } from "node:fs";
import { join } from "node:path";
import { syntheticSession } from "../../src/hosts/claude-code/synthetic.ts";

export const SLOW = 600_000;
/** The most that the CLI and every hook may take together. Only Linux x64 has been measured. */
export const SUITE_BYTES = process.platform === "linux" && process.arch === "x64" ? 150e6 : 250e6;

/** Links to one file count once. */
export function bytesOnDisk(paths) {
  const sizes = new Map(paths.map((path) => statSync(path)).map(({ ino, size }) => [ino, size]));
  return [...sizes.values()].reduce((sum, size) => sum + size);
}

/** The program and arguments that Claude Code's settings in the sandbox give an event. */
export function wiredCommand(box, event) {
  const { command, args } = JSON.parse(box.read(join(box.home, ".claude", "settings.json"))).hooks[event][0].hooks[0];
  return [command, ...args];
}

/** The main job: takes a session through a compaction with the hooks as they are wired, and returns the resumption. */
export function resumeThroughWiring(box) {
  const session = syntheticSession({ id: "s1", cwd: box.cwd, transcript: join(box.home, "s1.jsonl") });
  const fire = (event, hook, fields) =>
    box.run(wiredCommand(box, event), { input: JSON.stringify(session.payload(hook, fields)) });
  session.prompt("Fix the login redirect loop");
  session.edit("src/login.ts");
  fire("PreCompact", "pre-compact", { trigger: "auto" });
  return fire("SessionStart", "session-start", { source: "compact" }).context;
}

export const RESUMED = /<resumption-context>.*Fix the login redirect loop.*src\/login\.ts/s;
