import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hostNamed } from "../src/hosts/registry.ts";
import type { SyntheticHost } from "../src/hosts/synthetic.ts";
import type { Json } from "../src/lib/json.ts";
import type { HookName } from "../src/model/hooks.ts";
import { binaryName, HOOK_BINARIES, wiringFor } from "../src/ops/install/binaries.ts";
import { nextCall, type Writer, writerFor } from "./agents.ts";
import type { Row } from "./measure.ts";
import { areaName, grow, type State } from "./state.ts";

export const SILENT = /^(?:\{\})?$/;
export const PROMPT_ANSWER = /Rule 9.*% full/;
const IDLE = { limit: 1.45, maxMb: 40, expects: SILENT };
const EVERY_PROMPT = { limit: 1.7, maxMb: 40 };
const START = { limit: 2, maxMb: 40, expects: /memories.*last-session/ };
const NEW_TRANSCRIPT_MB = 5;

let serial = 0;

export function nextPrompt(writer: Writer, prompt = "Go on with the next step, and tell me when it works"): Json {
  return writer.payload("prompt", { prompt });
}

/** The end of a turn that owes no check. */
export async function turnEnd(state: State, host: SyntheticHost): Promise<Json> {
  const writer = state.current.get(host) as Writer;
  await state.play(host, "prompt", nextPrompt(writer));
  return writer.payload("stop");
}

export function recallRows(cli: string, { cwd, env }: State, host: string): Row[] {
  const queries = {
    "one word": "incident500",
    "a whole question": "What was the cause of incident500 in the order service, and how did we fix the retry?",
  };
  return Object.entries(queries).map(([what, query]) => ({
    label: `\`recall\`, ${what}`,
    host,
    argv: [cli, "recall", query],
    cwd,
    env,
    prepare: () => ({}),
    expects: /Investigate incident500|cause of incident500 was/,
  }));
}

/** The rows of one agent's hooks in one state. */
export function rowsFor(
  bin: string,
  state: State,
  host: SyntheticHost,
): Record<"hot" | "ruled" | "start" | "folding" | "rare", Row[]> {
  const { cwd, env } = state;
  const current = state.current.get(host) as Writer;
  const { hooks } = wiringFor(
    bin,
    host,
    HOOK_BINARIES.map((hook) => binaryName(hook)),
  );
  const row = (
    label: string,
    hook: HookName,
    prepare: Row["prepare"],
    rest: Partial<Row> & Pick<Row, "expects">,
  ): Row => ({
    label,
    host,
    argv: hooks[hook],
    cwd,
    env,
    prepare,
    ...rest,
  });
  const fresh = (): Writer => writerFor(host, env.HOME, cwd, `new-${serial++}`);
  const call = (): Json => nextCall(current, host, "shell");
  const grown = (hook: HookName) => (): Json => {
    grow(current, host, NEW_TRANSCRIPT_MB);
    current.say("Done.", 60_000);
    return current.payload(hook, { trigger: "manual" });
  };
  const begun = async (): Promise<Writer> => {
    const writer = fresh();
    await state.play(host, "session-start", writer.payload("session-start", { source: "startup" }));
    return writer;
  };
  const atWork = async (): Promise<Writer> => {
    const writer = await begun();
    await state.play(host, "prompt", nextPrompt(writer));
    grow(writer, host, 0.2);
    return writer;
  };

  const hot = [
    row("Pre-tool", "pre-tool", () => current.payload("pre-tool", call()), IDLE),
    row("Post-tool, as a process", "post-tool", () => current.payload("post-tool", call()), IDLE),
    row("Stop", "stop", () => turnEnd(state, host), IDLE),
    row("Prompt", "prompt", () => nextPrompt(current), { ...EVERY_PROMPT, expects: PROMPT_ANSWER }),
  ];
  if (host === "claude-code")
    hot.push(
      row("Status line", "statusline", () => current.payload("statusline"), { ...EVERY_PROMPT, expects: /% NOMINAL/ }),
    );

  // A rule is told once, so each prompt is about another. The first and last may have been told at the start.
  let area = 200;
  const aboutNextArea = (): Json =>
    nextPrompt(current, `Add a timeout to ${areaName(++area)}, and tell me when it works`);
  const ruled = [
    row("Prompt that brings one of 1,000 rules", "prompt", aboutNextArea, { ...EVERY_PROMPT, expects: /times in UTC/ }),
  ];

  // Some agents get the start blocks with their first prompt, so that is the call to hold to the start's limit.
  let previous: Writer | undefined;
  const firstPromptAfterWork = async (): Promise<Json> => {
    if (previous) {
      grow(previous, host, 0.2);
      await state.play(host, "session-end", previous.payload("session-end"));
    }
    previous = fresh();
    return nextPrompt(previous);
  };
  const start = [
    hostNamed(host).traits.muteHooks?.includes("session-start")
      ? row("Session start", "prompt", firstPromptAfterWork, START)
      : row("Session start", "session-start", () => fresh().payload("session-start", { source: "startup" }), START),
  ];

  const folding = [
    row("Pre-compact, 5 MB new", "pre-compact", grown("pre-compact"), {
      expects: /Keep in the summary|checkpoint|^$/,
    }),
    row("Session end, 5 MB new", "session-end", grown("session-end"), { expects: SILENT }),
  ];

  const workflow = join(cwd, "plan", "ORCHESTRATION.yaml");
  const rare = [
    row(
      "Stop that sends the agent back",
      "stop",
      async () => {
        const writer = await atWork();
        await state.play(host, "post-tool", writer.payload("post-tool", nextCall(writer, host, "edit")));
        return writer.payload("stop");
      },
      { expects: /npm run lint/ },
    ),
    row("First prompt", "prompt", async () => nextPrompt(await begun()), { expects: /context-monitor/ }),
    row(
      "First CRITICAL",
      "post-tool",
      async () => {
        const writer = await atWork();
        return writer.payload("post-tool", writer.shell("true", { tokens: 162_000 }));
      },
      { expects: /CRITICAL.*cx-/ },
    ),
    row(
      "First prompt after a compaction",
      "prompt",
      async () => {
        const writer = await atWork();
        writer.compact();
        return nextPrompt(writer);
      },
      { expects: /compaction-alert/ },
    ),
    row(
      "Workflow write",
      "post-tool",
      async () => {
        const writer = await atWork();
        mkdirSync(join(workflow, ".."), { recursive: true });
        writeFileSync(
          workflow,
          "workflow:\n  id: plan\n  status: ACTIVE\nresumption:\n  recovery_state:\n    current_phase: 2\n    next_step: Test it\n",
        );
        return writer.payload("post-tool", writer.edit(workflow));
      },
      { expects: /workflow-stale/ },
    ),
  ];
  return { hot, ruled, start, folding, rare };
}
