import { describe, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { syntheticSession } from "../../src/hosts/opencode/synthetic.ts";
import { transcript } from "../../src/hosts/opencode/transcript.ts";
import { reportedIn, workingWindow } from "../../src/hosts/opencode/window.ts";
import { snapshotOf } from "../support/records.ts";
import { sandbox } from "../support/sandbox.ts";

const open = (box, id = "ses_1", more = {}) =>
  syntheticSession({ id, cwd: box.cwd, transcript: join(box.home, ".local/share/opencode/opencode.db"), ...more });
const toolPart = (tool, status, input, more = {}) => ({ type: "tool", tool, state: { status, input, ...more } });
const FINISHED = { role: "assistant", time: { completed: 1 } };

function read(path, options) {
  const entries = [];
  const cursor = transcript.read(path, (entry) => entries.push(entry), options);
  return { entries, cursor };
}

describe("OpenCode's database", () => {
  test("only a person's words are prompts, and our own text is no tool's output", () => {
    using box = sandbox({ git: false });
    const session = open(box);
    session.record({ role: "user" }, [
      { type: "text", text: "<memories>Never use tabs</memories>", synthetic: true },
      { type: "text", text: '"Fix the \\"login\\" bug"' },
    ]);
    const rejected =
      "The user rejected permission to use this specific tool call with the following feedback: use pnpm";
    session.record(FINISHED, [
      toolPart(
        "bash",
        "completed",
        { command: "make" },
        { output: "oops\n\nError: ours", metadata: { exit: 2, tidemark_from: 4 } },
      ),
      toolPart("bash", "error", { command: "npm i" }, { error: rejected }),
      toolPart("apply_patch", "completed", { patchText: "*** Begin Patch\n*** Add File: a.ts\n+x\n*** End Patch" }),
      toolPart("write", "error", { filePath: "refused.ts" }, { error: "no" }),
      toolPart(
        "task",
        "completed",
        { description: "look" },
        { output: "<task>\n<task_result>\nfound\n</task_result>" },
      ),
      toolPart(
        "question",
        "completed",
        { questions: [{ question: "Which?" }] },
        { metadata: { answers: [["Redis"]] } },
      ),
    ]);
    session.record({ role: "user" }, [{ type: "text", text: "Continue if you have next steps", synthetic: true }]);
    session.record({ ...FINISHED, error: { name: "APIError", data: { message: "Overloaded" } } });
    expect(snapshotOf(session.transcript)).toMatchObject({
      prompts: ['Fix the "login" bug'],
      failing: [{ command: "make", exit_code: 2, line: "oops" }],
      files_edited: [join(box.cwd, "a.ts")],
      subagents: [{ description: "look", result: "found" }],
      choices: ["Which? → Redis"],
      error: "Overloaded",
      turn_open: false,
    });
    const prompts = read(session.transcript, { want: "prompts" }).entries.filter(({ kind }) => kind !== "session");
    expect(prompts.map(({ text }) => text)).toEqual(['Fix the "login" bug', "use pnpm"]);
  });

  test("the fill is unknown after a summary, and a summary that failed is no compaction", () => {
    using box = sandbox({ git: false });
    const session = open(box);
    session.say("a", 150_000);
    session.record({ ...FINISHED, summary: true, finish: "error", error: { name: "APIError" } });
    session.record({ role: "assistant", tokens: { input: 0, output: 0 } });
    expect(transcript.tail(session.transcript).usage.tokens).toBe(150_000);
    session.compact();
    expect(transcript.tail(session.transcript)).toMatchObject({ compacted: true });
    expect(snapshotOf(session.transcript)).toMatchObject({ compactions: 1, context_tokens: null });
  });

  test("reading in pieces, while calls run, prompts queue and replies are cut short, visits every entry once", () => {
    using box = sandbox({ git: false });
    let serial = 0;
    const step = fc.record({
      kind: fc.constantFrom("prompt", "begin", "finish", "say", "compact"),
      look: fc.boolean(),
    });
    const property = fc.property(fc.array(step, { maxLength: 14 }), fc.boolean(), (steps, hurried) => {
      const session = open(box, `ses_${++serial}`, { now: () => 1000 });
      const seen = [];
      let cursor = { position: 0, state: {} };
      let running = "";
      const look = () => {
        for (let done = false; !done; ) {
          const piece = read(session.transcript, {
            from: JSON.parse(JSON.stringify(cursor)),
            deadline: hurried ? 0 : undefined,
          });
          expect(piece.cursor.position).toBeGreaterThanOrEqual(cursor.position);
          seen.push(...piece.entries);
          ({ done, ...cursor } = piece.cursor);
        }
      };
      for (const [index, { kind, look: looks }] of steps.entries()) {
        if (kind === "prompt") session.prompt(`prompt ${index}`);
        else if (kind === "finish") {
          if (running) session.record(FINISHED, [toolPart("edit", "completed", { filePath: "a" })], running);
          running = "";
        } else if (kind === "begin")
          running = session.record({ role: "assistant" }, [toolPart("edit", "running", { filePath: "a" })]);
        else {
          running = "";
          if (kind === "say") session.say(`answer ${index}`);
          else session.compact();
        }
        if (looks) look();
      }
      look();
      const sorted = (entries) => entries.map((entry) => JSON.stringify(entry)).sort();
      expect(sorted(seen)).toEqual(sorted(read(session.transcript).entries));
      session.say("the end");
      look();
      expect(cursor.position).toBe(transcript.stat(session.transcript).end);
      session.close();
    });
    fc.assert(property, { seed: 5, numRuns: 60 });
  });

  test("it lists main sessions only; a missing one has no entries, and a damaged database is an error", () => {
    using box = sandbox({ git: false });
    const session = open(box);
    open(box, "ses_child", { parent: "ses_1" }).prompt("look");
    expect(transcript.list(box.env).map(({ path }) => path)).toEqual([session.transcript]);
    expect(transcript.stat(`${session.transcript}x`)).toBeUndefined();
    expect(read(join(box.dir, "none.db#ses_1")).entries).toEqual([]);
    const damaged = join(box.dir, "damaged.db");
    writeFileSync(damaged, "not a database".repeat(100));
    expect(() => read(`${damaged}#ses_1`)).toThrow(damaged);
    expect(box.read(damaged)).toStartWith("not a database");
  });
});

test.each([
  [{ context: 200_000, output: 32_000 }, {}, [200_000, 168_000, "host"]],
  [{ context: 1_000_000, output: 128_000 }, {}, [1_000_000, 968_000, "host"]],
  [{ context: 32_768, output: 4096 }, {}, [32_768, 28_672, "host"]],
  [{ context: 400_000, input: 272_000, output: 128_000 }, {}, [400_000, 252_000, "host"]],
  [{ context: 400_000, input: 272_000, output: 128_000 }, { reserved: 2000 }, [400_000, 270_000, "host"]],
  [{ context: 200_000, output: 32_000 }, { auto: false }, [200_000, null, "host"]],
  [{ context: 0, output: 0 }, {}, [200_000, null, "assumed"]],
  [undefined, {}, [200_000, 168_000, "assumed"]],
])("OpenCode's window under %j and %j", (limit, compaction, [window, compactsAt, source]) => {
  const facts = { ...reportedIn({ limit, compaction }, {}), peak: 1000, env: {}, root: "/" };
  expect(workingWindow(facts)).toEqual({ window, compactsAt, source });
});
