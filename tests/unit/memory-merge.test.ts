import { expect, test } from "bun:test";
import fc from "fast-check";
import { addGuard, listGuards, removeGuard } from "../../src/knowledge/guards/store.ts";
import { listMemories } from "../../src/knowledge/memory/queries.ts";
import { selectMemories } from "../../src/knowledge/memory/store/rows.ts";
import { withStore } from "../../src/knowledge/memory/store/store.ts";
import {
  addMemory,
  approveMemory,
  editMemory,
  enforceMemory,
  rejectMemory,
  undoDecision,
} from "../../src/knowledge/rules/decisions.ts";
import { forgetMemory } from "../../src/knowledge/rules/forget.ts";
import { draftFor } from "../../src/knowledge/rules/linked-guards.ts";
import { exportMemories, importMemories } from "../../src/knowledge/rules/transfer.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { sandbox } from "../support/sandbox.ts";

const TEXTS = ["Use pnpm, not npm", "Use npm, not pnpm", "Never force-push", "Answer briefly", "Keep prices in cents"];

/** Two homes that work in one folder. */
function onTwoMachines(use) {
  using box = sandbox({ git: false });
  const workspace = (name) => openWorkspace(box.cwd, { ...box.env, TIDEMARK_HOME: `${box.state}-${name}` });
  withStore(workspace("a"), (a) => withStore(workspace("b"), (b) => use(a, b)));
}

const send = (from, to, options) => importMemories(to, "export.json", JSON.stringify(exportMemories(from)), options);
const everything = (store) => selectMemories(store, "ORDER BY uid");
const guardsIn = ({ workspace }) =>
  listGuards(workspace)
    .map(({ commands, reason, project }) => JSON.stringify([commands, reason, project]))
    .sort();
/** All but what is each machine's own. */
const contentOf = (store) => ({
  memories: everything(store).map(({ id: _, ...rest }) => rest),
  guards: guardsIn(store),
});

const CHANGES = {
  add: (store, _memory, text) => addMemory(store, text),
  addEverywhere: (store, _memory, text) => addMemory(store, text, { scope: "universal" }),
  addGuard: ({ workspace }, _memory, text) =>
    addGuard(workspace, { commands: [`tool${text.length}`], paths: [], except: [], reason: "No.", action: "refuse" }),
  removeGuard: ({ workspace }) =>
    listGuards(workspace)
      .slice(0, 1)
      .map(({ id }) => removeGuard(workspace, id)),
  reword: (store, memory, text) => memory && editMemory(store, memory.id, { text }),
  widen: (store, memory) => memory && editMemory(store, memory.id, { scope: "universal" }),
  pin: (store, memory) => memory && editMemory(store, memory.id, { pinned: !memory.pinned }),
  limit: (store, memory, text) => memory && editMemory(store, memory.id, { paths: [`src/${text.length}/**`] }),
  approve: (store, memory) => memory && approveMemory(store, memory.id),
  reject: (store, memory) => memory && rejectMemory(store, memory.id),
  enforce: (store, memory) =>
    memory?.status === "approved" && draftFor(store, memory) && enforceMemory(store, memory.id),
};

test("whatever two machines do, importing both ways leaves them the same, without what either forgot", () => {
  const step = fc.record({
    kind: fc.constantFrom(...Object.keys(CHANGES), "add", "enforce", "forget", "send", "send"),
    isFirst: fc.boolean(),
    pick: fc.nat(9),
    text: fc.constantFrom(...TEXTS),
  });
  fc.assert(
    fc.property(fc.array(step, { minLength: 8, maxLength: 30, size: "max" }), (steps) =>
      onTwoMachines((a, b) => {
        const forgotten = [];
        for (const { kind, isFirst, pick, text } of steps) {
          const [store, other] = isFirst ? [a, b] : [b, a];
          const all = selectMemories(store, "ORDER BY id");
          const memory = all[pick % all.length];
          if (kind === "send") send(store, other);
          else if (kind !== "forget") CHANGES[kind](store, memory, text);
          else if (memory && forgetMemory(store, memory.id)) forgotten.push(memory.uid);
        }
        for (const [from, to] of [
          [a, b],
          [b, a],
          [a, b],
        ])
          send(from, to);
        expect(contentOf(b)).toEqual(contentOf(a));
        expect(everything(a).filter(({ uid }) => forgotten.includes(uid))).toEqual([]);
        expect(send(b, a)).toMatchObject({ imported: 0, updated: 0, forgotten: 0, guards: 0 });
      }),
    ),
    { seed: 11, numRuns: 20 },
  );
}, 60_000);

test("changes to different parts of one rule both survive", () =>
  onTwoMachines((a, b) => {
    enforceMemory(a, addMemory(a, "Use pnpm, not npm").memory.id);
    send(a, b);
    editMemory(a, 1, { text: "Use bun, not npm" });
    editMemory(b, 1, { pinned: true, scope: "universal" });
    send(a, b);
    send(b, a);
    for (const store of [a, b]) {
      expect(everything(store)).toMatchObject([{ text: "Use bun, not npm", pinned: true, scope: "universal" }]);
      expect(guardsIn(store)).toEqual([JSON.stringify([["npm"], "Use bun, not npm", null])]);
    }
  }));

test("a rule that is added again after it was forgotten stays, and an old export brings nothing back", () =>
  onTwoMachines((a, b) => {
    addMemory(a, "Answer briefly");
    send(a, b);
    forgetMemory(a, 1);
    expect(send(b, a)).toMatchObject({ imported: 0, forgotten_here: 1 });
    const { memory } = addMemory(a, "Answer briefly");
    expect(send(a, b)).toMatchObject({ imported: 1, forgotten: 1 });
    send(b, a);
    for (const store of [a, b]) expect(everything(store)).toMatchObject([{ uid: memory.uid }]);
  }));

test("a file that is imported for review changes nothing, and its guards wait for approval", () =>
  onTwoMachines((a, b) => {
    addMemory(a, "Answer briefly");
    send(a, b);
    forgetMemory(a, 1);
    enforceMemory(a, addMemory(a, "Use pnpm, not npm").memory.id);
    CHANGES.addGuard(a, undefined, "");
    send(a, b, { pending: true });
    expect(listMemories(b)).toMatchObject([{ text: "Answer briefly" }]);
    expect(guardsIn(b)).toEqual([]);
    approveMemory(b, 2);
    expect(guardsIn(b)).toHaveLength(1);
  }));

test("any decision can be undone, unless the memory has changed since", () =>
  onTwoMachines((store) => {
    enforceMemory(store, addMemory(store, "Use pnpm, not npm").memory.id);
    rejectMemory(store, addMemory(store, "Use npm, not pnpm").memory.id);
    const before = contentOf(store);
    for (const decide of [
      () => approveMemory(store, 2),
      () => rejectMemory(store, 1),
      () => editMemory(store, 1, { text: "Answer briefly", scope: "universal", pinned: true }),
    ]) {
      const { undo } = decide();
      expect(guardsIn(store)).toEqual([]);
      undoDecision(store, JSON.parse(JSON.stringify(undo)));
      expect(contentOf(store)).toEqual(before);
    }
    const { undo } = rejectMemory(store, 1);
    editMemory(store, 1, { pinned: true });
    expect(() => undoDecision(store, undo)).toThrow("changed meanwhile");
  }));

test.each([
  ["2026-03-04T10:00:00+02:00", "2026-03-04T08:00:00.000Z"],
  [" 2026-03-04 10:00:00 +0200", "2026-03-04T08:00:00.000Z"],
  ["2026/3/4", "2026-03-04T00:00:00.000Z"],
  ["25.03.2026", "2026-03-25T00:00:00.000Z"],
  ["03/25/2026", "2026-03-25T00:00:00.000Z"],
  ["Wed, 04 Mar 2026 10:00:00 GMT", "2026-03-04T10:00:00.000Z"],
  ["04.03.2026", /created_at: the date "04.03.2026" is ambiguous/],
  ["2026-02-30", /expected a date/],
  ["version 1", /expected a date/],
])("the date %j in an import", (created_at, expected) =>
  onTwoMachines((store) => {
    const run = () => importMemories(store, "in.json", JSON.stringify([{ text: "Answer briefly", created_at }]));
    if (expected instanceof RegExp) return expect(run).toThrow(expected);
    run();
    expect(everything(store)[0].created_at).toBe(expected);
  }),
);
