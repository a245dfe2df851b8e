/** A made-up week on four agents, for `demo --ui`. The hooks and the CLI leave the state that the dashboard shows. */

import { utimesSync } from "node:fs";
import { join } from "node:path";
import { hostNamed } from "../../hosts/registry.ts";
import { SYNTHETIC } from "../../hosts/synthetic.ts";
import { messageOf } from "../../lib/errors.ts";
import { statOf } from "../../lib/files.ts";
import type { Json } from "../../lib/json.ts";
import { HOUR } from "../../lib/text.ts";
import type { HookName } from "../../model/hooks.ts";
import { measureFill, readTail } from "../../session/fill.ts";
import { openSession } from "../../session/session.ts";
import type { Stage } from "./stage.ts";
import { FILES, GUARDS, RULES, STORIES, type Story } from "./stories.ts";

const START_TOKENS = 19_000;
const REPLY_MS = 38_000;
const LIVE_REPLY_MS = 3000;
/** The hooks need to see only the replies that matter, which keeps the start quick. */
const WATCHED_FILL = 0.75;

function player(stage: Stage, story: Story, index: number) {
  const { host, id } = story;
  let clock = Date.now() - story.hoursAgo * HOUR - story.replies * REPLY_MS;
  const transcript = join(stage.dir, "transcripts", id);
  const session = SYNTHETIC[host].syntheticSession({ id, cwd: stage.cwd, transcript, now: () => Math.round(clock) });
  const fire = (hook: HookName, fields?: Json): void => stage.hook(host, hook, session.payload(hook, fields));
  const opened = () => openSession(stage.runtime, hostNamed(host), id, session.transcript);
  let tokens = START_TOKENS;
  let replies = 0;
  let seed = index + 7;

  /** The same uneven growth on every run. */
  function chance(): number {
    seed = (seed * 48_271) % 2_147_483_647;
    return (seed % 1000) / 1000;
  }

  function exchange(prompt: string, answer: string): void {
    fire("prompt");
    session.prompt(prompt);
    session.say(answer, tokens);
  }

  fire("session-start");
  exchange(story.request, "I will read the code first.");
  session.todos(story.todos.map((text, number) => ({ text, status: number === 0 ? "in_progress" : "pending" })));
  const { window, compactsAt } = measureFill(opened(), readTail(opened()));

  function reply(time = clock + REPLY_MS): void {
    clock = time;
    tokens += Math.round(window * (0.002 + 0.045 * chance() ** 5));
    const file = FILES[(index + (replies++ % 3)) % FILES.length] ?? "";
    const call =
      replies % 4 === 0 ? session.shell("pnpm test", { ...story.tests, tokens }) : session.edit(file, tokens);
    if (tokens > window * WATCHED_FILL) fire("post-tool", call);
    if (tokens < (compactsAt ?? window) - window * 0.004) return;
    session.say(story.finding, tokens);
    fire("pre-compact");
    session.compact();
    fire("session-start", { source: "compact" });
    tokens = START_TOKENS + 8000;
  }

  function finish(): void {
    session.say(story.finding, tokens);
    for (const command of story.attempts ?? []) fire("pre-tool", SYNTHETIC[host].shellCall(command));
    for (const correction of story.corrections ?? []) exchange(correction, "Understood.");
    if (story.hoursAgo === 0) return;
    fire("session-end");
    if ("close" in session) session.close();
    for (const path of [transcript, opened().journal.path ?? ""].filter(statOf))
      utimesSync(path, new Date(clock), new Date(clock));
  }

  return { reply, finish };
}

/** The last session goes on running until the function that comes back is called. */
export function playWeek(stage: Stage): () => void {
  for (const rule of RULES) stage.cli("memory", "add", ...rule);
  for (const guard of GUARDS) stage.cli("guard", "add", ...guard);
  const running = STORIES.map((story, index) => {
    const session = player(stage, story, index);
    for (let count = 0; count < story.replies; count++) session.reply();
    session.finish();
    return session;
  }).at(-1);
  const timer = setInterval(() => {
    try {
      running?.reply(Date.now());
    } catch (error) {
      clearInterval(timer);
      stage.runtime.log(messageOf(error));
    }
  }, LIVE_REPLY_MS);
  return () => clearInterval(timer);
}
