import { expect, test } from "bun:test";
import fc from "fast-check";
import { workflowSections } from "../../src/features/continuity/briefing/workflow.ts";
import { parseDocument } from "../../src/workflow/document.ts";
import { interpret, SUBSECTIONS } from "../../src/workflow/interpret.ts";
import { latestTimeOf } from "../../src/workflow/values.ts";
import { workflowText } from "../support/workflow.ts";

const read = (text) => interpret(parseDocument(text, "w.yaml"));

test.each([
  [
    "resumption: {current_state: Half, next_step: Go, files_to_read: [a.md, {path: b.md}, {c.md: Why}]}",
    {
      shape: "v1",
      next_step: "Go",
      files_to_read: [{ path: "a.md", purpose: null }, { path: "b.md" }, { path: "c.md", purpose: "Why" }],
    },
  ],
  [
    "resumption: {next_action: Go, key_artifacts_to_read: a.md}",
    { shape: "other", next_step: "Go", files_to_read: [{ path: "a.md" }] },
  ],
  ["id: 7\nstatus: done\nResumption: {Next Step: [One, Two]}", { id: "7", finished: true, next_step: "One, Two" }],
  ["workflow: {id: a, id: b}\n---\nresumption: {nextStep: Go}\n---\n", { id: "b", next_step: "Go" }],
  ["workflow: {status: COMPLETED}\nresumption: {recovery_state: {workflow_status: ACTIVE}}", { finished: true }],
  ["workflow: {status: INCOMPLETE, updated_at: 2026-01-02}", { finished: false, updated_at: null, shape: "none" }],
  ["status: DONE", { status: null, finished: true }],
  ["workflow: {criticality: {workflow_level: c3}}", { criticality: "C3" }],
  ["workflow: {constraints: {criticality: C4 (public)}}", { criticality: "C4" }],
  ["quality_gates: [{criticality: C3}, {criticality: C2}]", { criticality: "C3" }],
])("reads %j", (text, expected) => expect(read(text)).toMatchObject(expected));

test("a parser that yields dates gives the same stamp", () => {
  const resumption = { recovery_state: { updated_at: new Date("2026-01-02T03:04:05Z") } };
  expect(interpret({ resumption }).updated_at).toBe("2026-01-02T03:04:05Z");
});

test("a phase that starts is progress, and one that is only planned is not", () => {
  const progress = (...statuses) => interpret({ phases: statuses.map((status) => ({ status })) }).progress;
  expect(progress("DONE", "PENDING")).toBe(progress("DONE"));
  expect(progress("DONE", "IN_PROGRESS")).not.toBe(progress("DONE"));
});

test.each([
  ["a tab", "a:\n  b: 1\n\tc: 2\n", 3],
  ["an open quote", 'a: 1\nb: "open\nc: 2\nd: "x"\n', 2],
  ["a fault after a long quoted text", `a: "one\n${"  more\n".repeat(10)}  end"\nb: 1\nc: x: y\nd: 1\n`, 14],
  ["a merge conflict", "a: 1\n<<<<<<< HEAD\nb: 2\n=======\nb: 3\n", 2],
  ["a list", "- a\n- b\n", 1],
  ["nothing", "", 1],
])("%s is reported with its line", (_, text, line) => expect(() => read(text)).toThrow(`w.yaml:${line}: `));

test("alias bombs, cycles and deep nesting end in a result or a message", () => {
  const bomb = (levels) => {
    const rows = Array.from({ length: levels }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`);
    return `a0: &a0 [x]\n${rows.join("")}resumption: {next_step: *a${levels}, decision_log: *a${levels}}`;
  };
  expect(read(bomb(4)).decisions).toEqual([]);
  expect(() => read(bomb(30))).toThrow("aliases expand too far");
  expect(read("resumption: &r {next_step: *r, current_state: Here}").current_state).toBe("Here");
  expect(() => read(`a: ${"[".repeat(200_000)}`)).toThrow("nested too deeply");
});

test("any value in any field gives a workflow that can be shown", () => {
  const base = parseDocument(workflowText(), "w.yaml");
  const keys = fc.constantFrom(...SUBSECTIONS, "next_step");
  const property = fc.property(keys, fc.jsonValue({ maxDepth: 3 }), (key, value) => {
    const workflow = interpret({ ...base, pipelines: value, resumption: { ...base.resumption, [key]: value } });
    expect(workflow.id).toBe("billing-v2");
    expect(JSON.stringify(workflowSections({ ...workflow, path: "w", file: "w" }))).not.toMatch(
      /undefined|object Object/,
    );
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test.each([
  ["2026-02-03T14:05:06.123Z", "2026-02-03T14:05:06Z"],
  ["2026-02-03 16:05:06 +2", "2026-02-03T14:05:06Z"],
  ["2026/2/3 2:05:06 PM UTC", "2026-02-03T14:05:06Z"],
  ["2026-02-03T08:35:06-0530", "2026-02-03T14:05:06Z"],
  ["Tue, 03 Feb 2026 14:05:06 GMT", "2026-02-03T14:05:06Z"],
  ["2026-02-03", "2026-02-03T23:59:59Z"],
  ["1770127506", "2026-02-03T14:05:06Z"],
])("the stamp %s is read", (stamp, time) => expect(latestTimeOf(stamp)).toBe(Date.parse(time)));

test.each(["03/02/2026", "2026-13-01", "phase 2", "{ISO_TIMESTAMP}"])("%s is no time", (stamp) =>
  expect(latestTimeOf(stamp)).toBeUndefined(),
);
