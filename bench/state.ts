/** Builds a lived-in home and repository. Hook events are played in this process, through the hooks' own code. */

import { appendFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { hostNamed } from "../src/hosts/registry.ts";
import type { SyntheticHost } from "../src/hosts/synthetic.ts";
import type { Json } from "../src/lib/json.ts";
import type { HookName } from "../src/model/hooks.ts";
import { runEvent } from "../src/runner/pipelines.ts";
import { type Writer, writerFor, writeTurn } from "./agents.ts";

export interface Size {
  memories: number;
  guards: number;
  sessions: number;
  transcriptMb: number;
  events: number;
}

export const LIVED_IN: Size = { memories: 10_000, guards: 200, sessions: 1000, transcriptMb: 100, events: 2000 };
export const SMALL: Size = { memories: 1000, guards: 200, sessions: 1, transcriptMb: 1, events: 20 };
export const TENFOLD: Size = { memories: 100_000, guards: 2000, sessions: 10_000, transcriptMb: 1000, events: 20_000 };

export interface State {
  cwd: string;
  env: Record<string, string> & { HOME: string };
  /** The long session of each agent. */
  current: Map<SyntheticHost, Writer>;
  play(host: SyntheticHost, hook: HookName, payload: Json): Promise<void>;
}

export function put(path: string, content: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

function guardsFile(count: number): string {
  const shapes = [
    (index: number): string => `command = "tool${index} deploy --force"`,
    (index: number): string => `command = "git forbidden${index}"`,
    (index: number): string => `command = "npm run legacy${index}"`,
    (index: number): string => `path = "generated${index}/**"`,
  ];
  const guard = (index: number): string =>
    `[[guard]]\n${shapes[index % shapes.length]?.(index)}\nreason = "Use the release script."\n`;
  const required =
    '[[guard]]\nrequire = "npm run lint"\nbefore = "finish"\nwhen = "src/**"\nreason = "Keep it tidy."\n';
  return ["version = 1\n", ...times(count - 1, guard), required].join("\n");
}

/** A made-up word of its own for each number. Rules are found by the first letters of their words, so a counter would not do. */
export function areaName(index: number): string {
  const syllable = (part: number): string => `${"bdfgklmnpr"[part % 10]}${"aiou"[Math.floor(part / 10) % 4]}`;
  return `${[1, 40, 1600].map((unit) => syllable(Math.floor(index / unit))).join("")}${"kx"[Math.floor(index / 64_000)]}`;
}

function memoriesFile(count: number): string {
  const scopes = [{ scope: "universal" }, { scope: "language", language: "typescript" }, { scope: "project" }];
  const text = (index: number): string => `Always keep times in UTC in the ${areaName(index)} service.`;
  return JSON.stringify({
    version: 1,
    memories: times(count, (index) => ({ text: text(index), ...scopes[index % 3] })),
  });
}

/** Adds at least `megabytes` of new turns to a transcript. */
export function grow(writer: Writer, host: SyntheticHost, megabytes: number, outputScale = 1): void {
  const sizeNow = (): number => statSync(writer.transcript, { throwIfNoEntry: false })?.size ?? 0;
  const start = sizeNow();
  // OpenCode's sessions share one database, so its text is counted instead.
  for (let turn = 0, text = 0; (host === "opencode" ? text : sizeNow() - start) < megabytes * 1e6; turn++) {
    text += writeTurn(writer, turn, outputScale);
  }
}

function writeLongTranscript(writer: Writer, host: SyntheticHost, megabytes: number): void {
  if (host === "opencode") {
    grow(writer, host, megabytes, 10);
    return;
  }
  grow(writer, host, 1);
  const first = readFileSync(writer.transcript);
  const turns = first.subarray(first.indexOf("\n") + 1);
  while (statSync(writer.transcript).size < megabytes * 1e6) appendFileSync(writer.transcript, turns);
}

export async function buildState(
  dir: string,
  cli: string,
  size: Size,
  hosts: readonly SyntheticHost[],
): Promise<State> {
  const [home, cwd] = [join(dir, "home"), join(dir, "project")];
  const env = { HOME: home, TMPDIR: join(home, "tmp"), PATH: "/usr/bin:/bin", CLAUDE_PID: String(process.pid) };
  const run = (...argv: string[]): void => {
    const { success, stderr } = Bun.spawnSync(argv, { cwd, env });
    if (!success) throw new Error(`${argv.join(" ")}: ${stderr}`);
  };
  const marker = (rank: number): string =>
    `<!-- L2-REINJECT: rank=${rank}, content="Rule ${rank}: keep each change small, and test it before you go on." -->\n`;
  mkdirSync(env.TMPDIR, { recursive: true });
  put(join(cwd, "src/index.ts"), "export {};\n");
  put(join(cwd, ".tidemark/rules.md"), times(10, marker).join(""));
  put(join(home, ".tidemark/config.toml"), 'version = 1\nprofile = "full"\n\n[resumption]\nmax_age_days = 14\n');
  put(join(home, ".tidemark/guards.toml"), guardsFile(size.guards));
  run("git", "init", "-q", "-b", "main");
  run("git", "add", "-A");
  run("git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "-q", "-m", "Start");
  for (const host of hosts) run(cli, "install-hooks", "--cli", host);
  run(cli, "memory", "import", put(join(dir, "memories.json"), memoriesFile(size.memories)));
  run(cli, "memory", "add", "Amounts are whole cents.", "--path", "src/pay/**");

  const play: State["play"] = async (name, hook, payload) => {
    const host = hostNamed(name);
    const event = host.decode(hook, payload, env);
    if (!event) throw new Error(`${name} did not decode its own ${hook} payload`);
    (await runEvent({ host, event, env, deadline: Infinity })).confirm();
  };
  for (let index = 0; index < size.sessions; index++) {
    const past = writerFor("claude-code", home, cwd, `past-${index}`);
    await play("claude-code", "prompt", past.payload("prompt"));
    past.prompt(`Investigate incident${index} in the order service`);
    past.shell(`grep -r incident${index} logs`, { output: "one match" });
    past.edit(`src/orders/fix-${index}.ts`);
    past.say(`The cause of incident${index} was a retry without a timeout.`);
    if (index >= size.sessions - 10) await play("claude-code", "session-end", past.payload("session-end"));
  }

  const current = new Map<SyntheticHost, Writer>();
  for (const host of hosts) {
    const writer = writerFor(host, home, cwd, "current");
    current.set(host, writer);
    await play(host, "session-start", writer.payload("session-start", { source: "startup" }));
    await play(host, "prompt", writer.payload("prompt", { prompt: "Go on" }));
    writeLongTranscript(writer, host, size.transcriptMb);
    for (let event = 0; event < size.events; event += 2) {
      if (event % 20 === 0) await play(host, "prompt", writer.payload("prompt", { prompt: "Go on" }));
      const call = writer.shell("npm test", { tokens: 60_000 + event });
      await play(host, "pre-tool", writer.payload("pre-tool", call));
      await play(host, "post-tool", writer.payload("post-tool", call));
    }
    writer.say("Done.", 90_000);
    await play(host, "stop", writer.payload("stop"));
  }
  return { cwd, env, current, play };
}
