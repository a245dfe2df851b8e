import { describe, expect, test } from "bun:test";
import { readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import * as claude from "../../src/hosts/claude-code/synthetic.ts";
import * as codex from "../../src/hosts/codex-cli/synthetic.ts";
import * as copilot from "../../src/hosts/copilot-cli/synthetic.ts";
import * as gemini from "../../src/hosts/gemini-cli/synthetic.ts";
import * as opencode from "../../src/hosts/opencode/synthetic.ts";
import * as qwen from "../../src/hosts/qwen-code/synthetic.ts";
import { hostNamed } from "../../src/hosts/registry.ts";
import { withoutWrappers } from "../../src/hosts/shared/wrappers.ts";
import { follow, hasChanged } from "../../src/session/follow.ts";
import { readRecords, snapshotOf } from "../support/records.ts";
import { scratchDir } from "../support/scratch.ts";

const WRITERS = {
  "claude-code": claude,
  "codex-cli": codex,
  "gemini-cli": gemini,
  opencode,
  "copilot-cli": copilot,
  "qwen-code": qwen,
};
const ROLLOUT = "sessions/2026/01/01/rollout-2026-01-01T00-00-00-s.jsonl";

function sessionIn(dir, name, file = ROLLOUT, id = "s") {
  let clock = 1_700_000_000_000;
  return WRITERS[name].syntheticSession({ id, cwd: "/p", transcript: join(dir.path, file), now: () => clock++ });
}

/** Keeps the prompts, as a feature would, with its cursor stored as JSON. */
function follower(name, options = {}) {
  const kept = { prompts: [], restarts: 0, cursor: undefined, path: undefined };
  const read = (path) => {
    if (path !== kept.path) Object.assign(kept, { prompts: [], cursor: undefined, path });
    for (let done = false; !done; ) {
      const followed = follow(hostNamed(name), path, {
        ...options,
        from: kept.cursor,
        visit: (entry) => entry.kind === "prompt" && kept.prompts.push(entry.text),
        restart: () => Object.assign(kept, { prompts: [], restarts: kept.restarts + 1 }),
      });
      kept.cursor = JSON.parse(JSON.stringify(followed.cursor));
      done = followed.done;
    }
    return kept.prompts;
  };
  return Object.assign(kept, { read });
}

describe.each(Object.keys(WRITERS))("%s", (name) => {
  const turn = fc.record({ undo: fc.oneof(fc.constant(0), fc.nat(3)), looks: fc.boolean(), long: fc.boolean() });

  test("whenever it looks, and however short its time, a follower holds just the live prompts and their fill", () => {
    const property = fc.property(fc.array(turn, { minLength: 1, maxLength: 8 }), fc.boolean(), (turns, hurried) => {
      using dir = scratchDir();
      const session = sessionIn(dir, name);
      const reader = follower(name, hurried ? { deadline: 0, want: "prompts" } : {});
      const live = [];
      for (const [index, { undo, looks, long }] of turns.entries()) {
        const undone = Math.min(undo, live.length);
        if (undone > 0) session.rewind(undone);
        live.length -= undone;
        session.prompt(`request ${index}`);
        expect(hostNamed(name).transcript.tail(session.transcript).usage?.tokens).toBe(live.at(-1)?.tokens);
        live.push({ text: `request ${index}`, tokens: 30_000 + index });
        session.shell("make", { output: long ? "x".repeat(150_000) : "" });
        session.say("Done.", 30_000 + index);
        if (looks) expect(reader.read(session.transcript)).toEqual(live.map(({ text }) => text));
      }
      expect(reader.read(session.transcript)).toEqual(live.map(({ text }) => text));
      if (turns.every(({ undo }) => undo === 0)) expect(reader.restarts).toBe(0);
      session.close?.();
    });
    fc.assert(property, { seed: 11, numRuns: 25 });
  });
});

describe("a changed file", () => {
  const swap = (text) => text.replace("first", "other");
  test.each([
    ["shorter", (text) => text.slice(0, text.lastIndexOf("\n", text.length - 2) + 1), ["first"]],
    ["of the same size", swap, ["other", "second"]],
    ["longer", (text) => text.replace("first", "a longer one"), ["a longer one", "second"]],
  ])("is read afresh when it is %s", (_name, change, expected) => {
    using dir = scratchDir();
    const session = sessionIn(dir, "claude-code");
    session.say("x".repeat(5000));
    session.prompt("first");
    session.say("x".repeat(5000));
    session.prompt("second");
    utimesSync(session.transcript, 1000, 1000);
    const reader = follower("claude-code");
    reader.read(session.transcript);
    const isNews = () => hasChanged(hostNamed("claude-code").transcript.stat(session.transcript), reader.cursor);
    expect(isNews()).toBe(false);
    writeFileSync(session.transcript, change(readFileSync(session.transcript, "utf8")));
    expect(isNews()).toBe(true);
    expect([reader.read(session.transcript), reader.restarts]).toEqual([expected, 1]);
  });

  test("a cursor of 0.1.0 carries on, unless it had read past a rewind", () => {
    using dir = scratchDir();
    const session = sessionIn(dir, "claude-code");
    const reader = follower("claude-code");
    const asReleased = () => {
      const { position, state } = hostNamed("claude-code").transcript.read(session.transcript, () => {});
      Object.assign(reader, { cursor: { position, state }, path: session.transcript });
    };
    session.prompt("first");
    asReleased();
    session.prompt("second");
    expect(reader.read(session.transcript)).toEqual(["second"]);
    session.rewind();
    session.prompt("third");
    asReleased();
    expect(reader.read(session.transcript)).toEqual(["first", "third"]);
  });
});

describe("Claude Code's chain of parents", () => {
  const user = (uuid, parentUuid, content) => ({ parentUuid, uuid, type: "user", message: { role: "user", content } });
  const reply = (uuid, parentUuid) => ({ parentUuid, uuid, type: "assistant", message: { content: "Done." } });
  const result = (uuid, parent) => user(uuid, parent, [{ type: "tool_result", tool_use_id: "t", content: "" }]);
  const START = [user("a", null, "one"), reply("b", "a"), user("c", "b", "two"), reply("d", "c")];
  const boundary = { parentUuid: null, uuid: "e", type: "system", subtype: "compact_boundary" };
  const status = "<command-name>/status</command-name>";
  test.each([
    ["parallel calls", [reply("e", "d"), result("f", "d"), result("g", "e"), user("z", "f", "last")], "one two last"],
    ["a compaction that keeps messages", [boundary, user("z", "d", "last")], "one two last"],
    ["a sidechain", [{ ...user("e", "b", "task"), isSidechain: true }, user("z", "d", "last")], "one two last"],
    ["a local command on a side branch", [user("e", "b", status), user("z", "d", "last")], "one two last"],
    ["a parent that is not in the file", [user("z", "gone", "last")], "one two last"],
    ["a rewind, then a local command", [user("e", "b", status), user("z", "e", "last")], "one last"],
    ["a rewind to before the first prompt", [user("z", null, "last")], "last"],
    ["two of those", [user("e", null, "three"), reply("f", "e"), user("z", null, "last")], "last"],
    ["two rewinds to one place", [user("e", "b", "three"), reply("f", "e"), user("z", "b", "last")], "one last"],
    ["a return to the undone branch", [user("e", "b", "three"), user("z", "d", "last")], "one two last"],
  ])("%s", (_name, records, expected) => {
    expect(readRecords([...START, ...records]).prompts.join(" ")).toBe(expected);
  });
});

describe("a message typed in mid-turn", () => {
  const queue = (operation, content) => ({ type: "queue-operation", operation, content });
  const typed = (content) => ({ type: "user", message: { role: "user", content } });
  const attached = (prompt) => ({ type: "attachment", attachment: { type: "queued_command", prompt } });
  const [enqueue, remove] = [queue("enqueue", "use tabs"), queue("remove")];
  test.each([
    ["is in the queue's records alone", [enqueue, remove], ["use tabs"]],
    ["also has an attachment", [enqueue, remove, attached("use tabs")], ["use tabs"]],
    ["has its attachment first", [enqueue, attached("use tabs"), remove], ["use tabs"]],
    ["starts the next turn", [enqueue, queue("dequeue"), typed("use tabs"), remove], ["use tabs"]],
    ["is sent twice", [enqueue, remove, attached("use tabs"), enqueue, remove], ["use tabs", "use tabs"]],
    ["is taken back to be edited", [enqueue, queue("popAll", "use tabs"), remove], []],
    ["still waits", [enqueue], []],
    ["waits behind a notification", [queue("enqueue", "<agent-notification>x"), enqueue, remove, remove], ["use tabs"]],
    ["is the host's", [queue("enqueue", '{"task_id":"a1"}'), remove, typed("Stop hook feedback:\n<guard>x")], []],
  ])("%s", (_name, records, expected) => {
    using dir = scratchDir();
    const session = sessionIn(dir, "claude-code");
    const reader = follower("claude-code", { want: "prompts" });
    for (const record of records) {
      session.record(record);
      reader.read(session.transcript);
      expect(JSON.stringify(reader.cursor)).not.toContain("tabs");
    }
    expect([reader.prompts, snapshotOf(session.transcript).prompts]).toEqual([expected, expected]);
  });
});

test.each([
  ["<system_instruction>\nNever push.\n</system_instruction>\n\nFix it", "Fix it"],
  ["Fix it\n<system-instruction>Rename.</system-instruction><ide_selection>a</ide_selection>", "Fix it"],
  ["Fix it\n<system-reminder>cut short", "Fix it"],
  ["Why is <system-reminder> in the log?", "Why is <system-reminder> in the log?"],
  ["<task>Fix it</task>", "<task>Fix it</task>"],
])("the user's part of %j is %j", (sent, own) => expect(withoutWrappers(sent)).toBe(own));

describe("Codex's files", () => {
  const { transcript } = hostNamed("codex-cli");
  function twoTurns(dir) {
    const session = sessionIn(dir, "codex-cli");
    for (const text of ["first", "second"]) {
      session.prompt(text);
      session.say("Done.");
    }
    return session;
  }

  test("a rewound session is listed once, and is read whole when its files are compressed", () => {
    using dir = scratchDir();
    const session = twoTurns(dir);
    const original = session.transcript;
    session.rewind();
    session.prompt("third");
    for (const path of [original, session.transcript]) {
      writeFileSync(`${path}.zst`, Bun.zstdCompressSync(readFileSync(path)));
      rmSync(path);
    }
    const listed = transcript.list({ CODEX_HOME: dir.path });
    expect(listed).toMatchObject([{ path: session.transcript, replaces: [original] }]);
    const reader = follower("codex-cli", { deadline: 0 });
    expect(reader.read(session.transcript)).toEqual(["first", "third"]);
    expect(hasChanged(listed[0], reader.cursor)).toBe(false);
    expect(snapshotOf(`${session.transcript}.zst`).prompts).toEqual(["first", "third"]);
    writeFileSync(`${original}.zst`, "not compressed at all");
    expect(() => snapshotOf(session.transcript)).toThrow(`${original}.zst: cannot be unpacked`);
  });

  test("a fork from another day has its parent's turns up to the fork", () => {
    using dir = scratchDir();
    const parent = twoTurns(dir);
    const fork = sessionIn(dir, "codex-cli", "sessions/2026/01/01/rollout-2026-01-02T00-00-00-f.jsonl", "f");
    const history_base = { thread_id: "s", end_byte_offset: readFileSync(parent.transcript).length };
    fork.record({ type: "session_meta", payload: { id: "f", history_base } });
    parent.prompt("the parent's own");
    fork.prompt("the fork's own");
    const archived = sessionIn(dir, "codex-cli", "archived_sessions/rollout-2026-01-01T00-00-00-s.jsonl");
    archived.say("Makes the folder.");
    writeFileSync(archived.transcript, readFileSync(parent.transcript));
    rmSync(parent.transcript);
    expect(snapshotOf(fork.transcript).prompts).toEqual(["first", "second", "the fork's own"]);
  });

  test("an older version's rollback counts live turns only", () => {
    using dir = scratchDir();
    const session = twoTurns(dir);
    const rollBack = (num_turns) =>
      session.record({ type: "event_msg", payload: { type: "thread_rolled_back", num_turns } });
    session.prompt("third");
    rollBack(1);
    session.prompt("fourth");
    rollBack(2);
    expect(snapshotOf(session.transcript).prompts).toEqual(["first"]);
  });
});
