/** The story that `tidemark demo` tells. The session is made up; all that the agent is told comes from the hooks. */

import { join } from "node:path";
import { shellCall, syntheticSession } from "../../hosts/claude-code/synthetic.ts";
import { DEFAULT_HOST, hostNamed } from "../../hosts/registry.ts";
import type { Json } from "../../lib/json.ts";
import type { HookName } from "../../model/hooks.ts";
import { type DeliveredBlock, readDeliveries } from "../../session/deliveries.ts";
import { openSession } from "../../session/session.ts";
import type { Stage } from "./stage.ts";

export interface Step {
  title: string;
  /** What a person typed. */
  typed?: string;
  hook?: HookName;
  blocks?: DeliveredBlock[];
  /** The tag of the block that this step is about. */
  featured?: string;
  notice?: string;
  command?: string;
  output?: string;
}

function actor(stage: Stage, id: string) {
  const session = syntheticSession({ id, cwd: stage.cwd, transcript: join(stage.dir, `${id}.jsonl`) });
  const told = () => readDeliveries(openSession(stage.runtime, hostNamed(DEFAULT_HOST), id));
  function fire(hook: HookName, fields?: Json): Pick<Step, "hook" | "blocks" | "notice"> {
    const before = told().length;
    stage.hook(DEFAULT_HOST, hook, session.payload(hook, fields));
    const { blocks = [], notice } = told()[before] ?? {};
    return { hook, blocks, notice };
  }
  function submit(typed: string): Omit<Step, "title"> {
    const answer = fire("prompt", { prompt: typed });
    session.prompt(typed);
    return { ...answer, typed };
  }
  return { ...session, fire, submit };
}

export function* tour(stage: Stage): Generator<Step> {
  const command = (title: string, ...args: string[]): Step => ({
    title,
    command: `tidemark ${args.map((word) => (/[ *]/.test(word) ? `"${word}"` : word)).join(" ")}`,
    output: stage.cli(...args),
  });
  stage.cli("config", "set", "profile", "quiet");
  const first = actor(stage, "monday");
  yield { title: "A session starts", ...first.fire("session-start"), featured: "project-context" };

  first.prompt("Look at how the uploader handles errors.");
  first.say("A failed request is dropped: nothing retries it, and the gateway times out after 30 seconds.", 48_000);
  first.submit("Add retries with backoff to the uploader. Don't change the public API.");

  first.todos([
    { text: "Write the backoff helper", status: "completed" },
    { text: "Retry on 5xx in upload()", status: "in_progress" },
    { text: "Document the retry limit", status: "pending" },
  ]);
  first.edit("src/backoff.ts", 96_000);
  yield {
    title: "The agent works, and hears from tidemark only when its context fills up",
    ...first.fire("post-tool", first.edit("src/upload.ts", 143_000)),
    featured: "context-monitor",
  };

  const failure = { exit: 1, output: "AssertionError: expected 3 attempts, got 1", tokens: 162_000 };
  yield {
    title: "Before the context is full, its state is saved",
    ...first.fire("post-tool", first.shell("npm test", failure)),
    featured: "context-monitor",
  };

  first.say("The 503 is thrown before the retry loop. Next I will move the status check inside it.", 166_000);
  first.fire("pre-compact");
  first.compact();
  yield {
    title: "The context is compacted, and the agent gets its bearings back",
    ...first.fire("session-start", { source: "compact" }),
    featured: "resumption-context",
  };

  first.edit("src/upload.ts", 24_000);
  first.shell("npm test", { output: "12 passed" });
  first.say("Retries work. I will add a jitter library with npm.");
  yield { title: "You say a rule once", ...first.submit("remember: never use npm in this repo. Use pnpm instead.") };
  first.say("Understood.");
  first.fire("session-end");
  yield command("You have it enforced", "memory", "approve", "1", "--guard");
  yield command(
    "Another rule is about one folder",
    "memory",
    "add",
    "Give each migration a way back.",
    "--path",
    "migrations/**",
  );
  yield command(
    "And the tests must pass",
    "guard",
    "add",
    "--require",
    "pnpm test",
    "--before",
    "finish",
    "--reason",
    "Test what you change.",
  );

  const second = actor(stage, "tuesday");
  yield { title: "The next session knows your rule", ...second.fire("session-start"), featured: "memories" };
  second.submit("Record each upload's attempts in the database.");
  yield {
    title: "If the agent tries `npm install` all the same, the call is refused",
    ...second.fire("pre-tool", shellCall("npm install")),
    featured: "guard",
  };
  const migration = second.edit("migrations/002-attempts.sql");
  yield {
    title: "It hears the folder's rule when it gets there",
    ...second.fire("pre-tool", migration),
    featured: "rules",
  };
  second.fire("post-tool", migration);
  second.say("The attempts are recorded.");
  yield {
    title: "It says that it is done, and is sent back to run the tests",
    ...second.fire("stop"),
    featured: "guard",
  };
  yield command("What the compaction dropped can still be found", "recall", "gateway");
}
