import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { claudeSession } from "../support/claude.ts";
import { block, sandbox } from "../support/sandbox.ts";

test("500 memories and a large checkpoint fit the host's cap, in whole items, with the rest counted", () => {
  using box = sandbox({ files: { "index.ts": "" } });
  const rule = (at) => `Never edit packages/p${at}/schema without telling the owners of that package.`;
  box.cli(["memory", "add", rule(0)]);
  const exported = box.cli(["memory", "export", "--json"]).json;
  const memories = Array.from({ length: 500 }, (_, at) => ({
    ...exported.memories[0],
    id: at + 2,
    uid: undefined,
    marks: undefined,
    text: rule(at + 1),
    ...(at % 2 === 0 && { scope: "universal", project: null }),
  }));
  expect(box.cli(["memory", "import", box.write("all.json", JSON.stringify({ ...exported, memories }))]).stderr).toBe(
    "",
  );
  const session = claudeSession(box);
  session.submit("Rewrite the importer for speed");
  for (let at = 0; at < 90; at++) {
    session.prompt(`Don't change the columns of table number ${at}.`);
    session.tool("Edit", { file_path: join(box.cwd, `src/tables/table-${at}.ts`) });
  }
  const { context } = session.compaction();
  expect(context.length).toBeLessThanOrEqual(10_000);
  expect(block(context, "resumption-context")).toMatch(/Rewrite the importer[\s\S]*\d+ more/);
  const shown = block(context, "memories");
  expect(shown).toMatch(/\d{3} more/);
  expect(shown.match(/Never edit/g)).toHaveLength(shown.match(/of that package\./g).length);
});

test("with a damaged store every hook exits 0, the user hears of it once, and doctor has the reason", () => {
  using box = sandbox();
  box.cli(["memory", "add", "Use tabs."]);
  writeFileSync(join(box.state, "memory.db"), "not a database ".repeat(500));
  const session = claudeSession(box);
  const results = [session.start()];
  for (let turn = 0; turn < 5; turn++) {
    results.push(session.submit("go on"), session.fire("pre-tool"), session.workAt(50_000 + turn));
    results.push(session.compaction());
  }
  expect(new Set(results.map(({ status }) => status))).toEqual(new Set([0]));
  expect(results.filter(({ notice }) => notice.includes("memory.db"))).toHaveLength(1);
  expect(box.cli(["doctor"]).stdout).toContain("memory.db");
});

test.each(["session-start", "pre-compact"])("the %s hook, wired to an event with no channel, says nothing", (hook) => {
  using box = sandbox();
  const { status, stdout } = claudeSession(box).fire(hook, { hook_event_name: "PostCompact" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});
