import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { SyntheticHost } from "../src/hosts/synthetic.ts";
import type { Json } from "../src/lib/json.ts";
import type { HookName } from "../src/model/hooks.ts";
import { binaryName, HOOK_BINARIES, wiringFor } from "../src/ops/install/binaries.ts";
import { type Writer, writerFor } from "./agents.ts";
import type { Row } from "./measure.ts";
import { grow, type State } from "./state.ts";

const SILENT = /^(?:\{\})?$/;
const IDLE = { target: 1.15, limit: 1.5, maxMb: 40, expects: SILENT };
const EVERY_PROMPT = { target: 1.3, limit: 1.5, maxMb: 40 };
const NEW_TRANSCRIPT_MB = 5;

let serial = 0;

/** The rows of one agent's hooks in one state. */
export function rowsFor(
  bin: string,
  state: State,
  host: SyntheticHost,
): Record<"hot" | "start" | "folding" | "rare", Row[]> {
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
    name: `${host}: ${label}`,
    argv: hooks[hook],
    cwd,
    env,
    prepare,
    ...rest,
  });
  const fresh = (): Writer => writerFor(host, env.HOME, cwd, `new-${serial++}`);
  // Each call follows a new reply with a new fill, as in a real turn.
  const call = (): Json =>
    current.shell("git status --short && npm test 2>&1 | tail -20", {
      output: "ok\n".repeat(300),
      tokens: 90_000 + ++serial,
    });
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
    await state.play(host, "prompt", writer.payload("prompt"));
    grow(writer, host, 0.2);
    return writer;
  };

  const hot = [
    row("pre-tool", "pre-tool", () => current.payload("pre-tool", call()), IDLE),
    row("post-tool", "post-tool", () => current.payload("post-tool", call()), IDLE),
    row("prompt", "prompt", () => current.payload("prompt", { prompt: "Go on" }), {
      ...EVERY_PROMPT,
      expects: /Rule 9.*% full/,
    }),
  ];
  if (host === "gemini-cli")
    hot.push(row("idle PreCompress", "pre-compact", () => current.payload("pre-compact", { trigger: "auto" }), IDLE));
  if (host === "claude-code")
    hot.push(
      row("status line", "statusline", () => current.payload("statusline"), { ...EVERY_PROMPT, expects: /% NOMINAL/ }),
    );

  // These agents get the start blocks with their first prompt, so that is the call to hold to the start's limit.
  const START = { target: 2, limit: 2.5, expects: /memories.*last-session/ };
  let previous: Writer | undefined;
  const firstPromptAfterWork = async (): Promise<Json> => {
    if (previous) {
      grow(previous, host, 0.2);
      await state.play(host, "session-end", previous.payload("session-end"));
    }
    previous = fresh();
    return previous.payload("prompt");
  };
  const start = [
    host === "gemini-cli"
      ? row("session start (its first prompt)", "prompt", firstPromptAfterWork, START)
      : row("session start", "session-start", () => fresh().payload("session-start", { source: "startup" }), START),
  ];

  const folding = [
    row("pre-compact, 5 MB new", "pre-compact", grown("pre-compact"), {
      target: 6,
      expects: /Keep in the summary|checkpoint|^$/,
    }),
    row("session end, 5 MB new", "session-end", grown("session-end"), { target: 6, expects: SILENT }),
  ];

  const workflow = join(cwd, "plan", "ORCHESTRATION.yaml");
  const rare = [
    row("first prompt", "prompt", async () => (await begun()).payload("prompt"), { expects: /context-monitor/ }),
    row(
      "first CRITICAL",
      "post-tool",
      async () => {
        const writer = await atWork();
        return writer.payload("post-tool", writer.shell("true", { tokens: 162_000 }));
      },
      { expects: /CRITICAL.*cx-/ },
    ),
    row(
      "first prompt after a compaction",
      "prompt",
      async () => {
        const writer = await atWork();
        writer.compact();
        return writer.payload("prompt");
      },
      { expects: /compaction-alert/ },
    ),
    row(
      "workflow write",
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
  return { hot, start, folding, rare };
}
