import { expect, test } from "bun:test";
import fc from "fast-check";
import { readCall } from "../../src/shell/call.ts";
import { commandsIn, flowOf } from "../../src/shell/flow.ts";

const flow = (command) => flowOf(readCall({ kind: "shell", command }, "/repo", "/home/me"));
const names = (proof) => commandsIn(proof).flatMap(({ program }) => (/^[a-f]$/.test(program) ? program : []));

test.each([
  ["a && b", "ab"],
  ["a &&\n b\n", "ab"],
  ["a; b", "b"],
  ["a | b", "b"],
  ["a || b", ""],
  ["a &", ""],
  ["! a", ""],
  ["a; code=$?", ""],
  ["(a; b) > log && c", "bc"],
  ["sudo sh -c 'a && b'", "ab"],
  ["timeout 5 a | b", "b"],
  ["b $(a)", "b"],
  ["bash -ec 'a; b'", "ab"],
  ["set -euo pipefail\na | b\nc", "abc"],
  ["set -e; a && b; c", "c"],
  ["a || { b; exit 1; }; c", "ac"],
  ["a || exit 0; b", "b"],
  ["if a; then b; fi", ""],
])("exit 0 of %j proves %j", (line, proven) => expect(names(flow(line).atSuccess).join("")).toBe(proven));

test("what is said to have succeeded has, when bash runs the line", () => {
  const { line } = fc.letrec((tie) => ({
    unit: fc.oneof(
      { maxDepth: 2 },
      fc.constant("X"),
      fc.constant("X"),
      tie("line").map((inner) => `( ${inner} )`),
      tie("line").map((inner) => `{ ${inner}; }`),
      tie("line").map((inner) => `if ${inner}; then X; else X; fi`),
    ),
    line: fc
      .tuple(
        tie("unit"),
        fc.array(fc.tuple(fc.constantFrom("&&", "&&", "||", ";", "|", "&& !", "|| exit 1;"), tie("unit")), {
          maxLength: 2,
        }),
      )
      .map((parts) => parts.flat(2).join(" ")),
  }));
  const samples = fc.sample(fc.tuple(fc.constantFrom("", "set -e; ", "set -o pipefail; "), line, fc.nat()), {
    seed: 7,
    numRuns: 300,
  });
  const lines = samples.map(([mode, shape, seed]) => {
    let count = 0;
    return mode + shape.replaceAll("X", () => `step ${++count} ${(seed >> ((count % 14) * 2)) % 4 === 0 ? 1 : 0}`);
  });
  const script = lines.map((text) => `( ${text} ) 3>&1; echo "=$?"`).join("\n");
  const runs = Bun.spawnSync(["bash", "-c", `step() { echo "$1" >&3; return $2; }\n${script}`])
    .stdout.toString()
    .split(/(?<==\d+\n)/);
  expect(runs).toHaveLength(lines.length);
  const wrong = lines.filter((text, index) => {
    const ran = runs[index].split("\n");
    const { before, atSuccess } = flow(text);
    const holds = (proof) =>
      commandsIn(proof).every(({ program, args }) => program !== "step" || (ran.includes(args[0]) && args[1] === "0"));
    const started = [...before].filter(([{ program, args }]) => program === "step" && ran.includes(args[0]));
    // With pipefail, the commands of a pipe run side by side, and only its end is judged.
    return (
      (ran.includes("=0") && !holds(atSuccess)) ||
      (!text.includes("pipefail") && started.some(([, proof]) => !holds(proof)))
    );
  });
  expect(wrong).toEqual([]);
});
