import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { shellCall } from "../../src/hosts/claude-code/synthetic.ts";
import { claudeSession } from "../support/claude.ts";
import { sandbox } from "../support/sandbox.ts";

const memory = (box, ...args) => box.cli(["memory", ...args]);
const json = (box, ...args) => memory(box, ...args, "--json").json;
const texts = (list) => list.map(({ text }) => text).sort();
const guards = (box) => box.cli(["guard", "list", "--json"]).json.filter(({ scope }) => scope !== "built-in");
const refusal = (box, command) => claudeSession(box).fire("pre-tool", shellCall(command)).stdout;
const importFile = (box, name, content, ...flags) =>
  memory(box, "import", box.write(join(box.dir, name), content), ...flags);
const propose = (box, ...rules) =>
  importFile(box, "in.json", JSON.stringify(rules.map((text) => ({ text }))), "--pending");
const teamFile = (box) => readFileSync(join(box.cwd, ".tidemark", "rules.md"), "utf8");

describe("pins, paths and team rules", () => {
  test("add and edit set them, however a path is typed", () => {
    using box = sandbox();
    const paths = ["--path", `./api\\v1/**, ${box.cwd}/web`, "--path", "*.{ts,tsx}"];
    expect(json(box, "add", "Keep it small", "--pin", ...paths)).toMatchObject({
      pinned: true,
      paths: ["api/v1/**", "web", "*.{ts,tsx}"],
    });
    expect(memory(box, "list").stdout).toContain("project, pinned, api/v1/**");
    expect(json(box, "edit", "1", "Keep it tiny")).toMatchObject({ pinned: true, paths: { length: 3 } });
    expect(json(box, "edit", "1", "--unpin", "--clear-paths")).toMatchObject({ pinned: false, paths: [] });
  });

  test("a team rule is added, listed, edited and removed, and the rest of the file stays", () => {
    using box = sandbox({ files: { ".tidemark/rules.md": "Our rules.\n\n- Ask before a schema change\n" } });
    const { id, guard } = json(box, "add", "Use pnpm, not npm", "--team", "--guard");
    expect(guards(box)).toMatchObject([{ id: guard, scope: "team" }]);
    expect(json(box, "list")).toEqual([]);
    expect(memory(box, "list").stdout).toContain("Ask before a schema change");
    const edited = json(box, "edit", id, "Use bun, not npm", "--pin");
    expect(json(box, "list", "--team")).toMatchObject([{ pinned: false }, { text: "Use bun, not npm", pinned: true }]);
    expect(guards(box)).toMatchObject([{ id: guard, reason: "Use bun, not npm" }]);
    memory(box, "forget", edited.id);
    expect(teamFile(box)).toMatch(/^Our rules.\n\n- Ask before a schema change\n/);
    expect(teamFile(box)).not.toContain("npm");
    expect(guards(box)).toEqual([]);
  });

  test("a shared rule leaves its quotes at home, and keeps its guard", () => {
    using box = sandbox();
    const evidence = [{ quote: "ugh, my boss hates npm", time: "2026-01-01" }];
    importFile(box, "in.json", JSON.stringify([{ text: "Use pnpm, not npm", evidence }]));
    memory(box, "approve", "1", "--guard");
    expect(memory(box, "edit", "1", "--team").stdout).toContain("Commit");
    expect(teamFile(box)).toBe("# Team rules\n\n- Use pnpm, not npm\n");
    expect(json(box, "list")).toEqual([]);
    expect(refusal(box, "npm install")).toContain("deny");
  });

  test("review offers the folder that a proposal names, and shows what CLAUDE.md says against it", () => {
    using box = sandbox({ files: { "src/api/a.ts": "", "CLAUDE.md": "# Rules\n\n- Use npm, not pnpm\n" } });
    propose(
      box,
      "Validate input in src/api",
      "In the web folder, use tabs",
      "Use CI/CD and/or a new folder",
      "Use pnpm, not npm",
    );
    const queue = json(box, "review").toSorted((a, b) => a.id - b.id);
    expect(queue.map(({ offered_paths }) => offered_paths)).toEqual([["src/api/**"], ["**/web/**"], [], []]);
    expect(queue.map(({ contradicts }) => contradicts?.line)).toEqual([undefined, undefined, undefined, 3]);
    expect(memory(box, "review").stdout).toMatch(/contradicts .*CLAUDE\.md:3/);
  });
});

test("approve, reject and forget take several ids, all or none", () => {
  using box = sandbox();
  propose(box, "One rule", "Second thought", "Third way", "Fourth wall", "Fifth gear");
  expect(memory(box, "reject", "2", "9").stderr).toContain("no memory 9");
  expect(json(box, "reject", "2", "3", "5").map(({ status }) => status)).toEqual(Array(3).fill("rejected"));
  memory(box, "approve", "1,2", "4");
  memory(box, "forget", "1", "#2");
  expect(texts(json(box, "list"))).toEqual(["Fourth wall"]);
});

test("a long queue finds the contradictions that a single proposal does", () => {
  using box = sandbox();
  const areas = Array.from({ length: 30 }, (_, n) => `area${n}`);
  importFile(box, "old.json", JSON.stringify(areas.map((area) => ({ text: `Never mock the ${area} service` }))));
  propose(box, ...areas.map((area) => `Always mock the ${area} service`));
  const queue = json(box, "review");
  expect(queue.map(({ conflicts }) => conflicts.map(({ id }) => id))).toEqual(queue.map(({ id }) => [id - 30]));
});

describe("a guard follows its rule", () => {
  test("through new words and a wider scope, with its counts", () => {
    using box = sandbox();
    memory(box, "add", "Use pnpm, not npm", "--guard");
    refusal(box, "npm install");
    memory(box, "edit", "1", "Use bun, not npm", "--scope", "universal");
    expect(refusal(box, "npm install")).toContain("Use bun, not npm");
    expect(guards(box)).toMatchObject([{ id: "npm", refusals: 2 }]);
    expect(guards(box)[0].project).toBeUndefined();
    memory(box, "edit", "1", "Use bun, not yarn");
    expect([refusal(box, "npm install"), refusal(box, "yarn add x")]).toEqual([
      expect.not.stringContaining("deny"),
      expect.stringContaining("deny"),
    ]);
    expect(json(box, "edit", "1", "Be kind").removed_guards).toEqual(["npm"]);
  });

  test("out when the rule is replaced, and back with its counts", () => {
    using box = sandbox();
    memory(box, "add", "Use pnpm, not npm", "--guard");
    refusal(box, "npm install");
    memory(box, "add", "Use npm, not pnpm", "--guard", "--replace");
    expect(guards(box)).toMatchObject([{ id: "pnpm" }]);
    memory(box, "approve", "1");
    expect(guards(box)).toMatchObject([{ id: "npm", refusals: 1 }]);
  });

  test("to another home", () => {
    using box = sandbox();
    using other = sandbox();
    memory(box, "add", "Use pnpm, not npm", "--guard", "--scope", "universal");
    box.cli(["guard", "add", "--command", "terraform destroy", "--reason", "Ask first."]);
    importFile(other, "all.json", memory(box, "export").stdout);
    for (const command of ["npm install", "terraform destroy"]) expect(refusal(other, command)).toContain("deny");
  });

  test("and a rule that offers none is stored all the same", () => {
    using box = sandbox();
    expect(memory(box, "add", "Name branches after rivers", "--guard")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("It has no guard"),
    });
    expect(json(box, "list")).toHaveLength(1);
  });
});

describe("an import from Markdown", () => {
  test("keeps bans, queues what is in doubt, and reports what it leaves out", () => {
    using box = sandbox();
    const markdown = `- Use tabs\n- ${"word ".repeat(180)}\n\nAlways lint.\n## Never\n- Commit directly to main\n## Mistakes\n- Skip tests\n`;
    const { status, stdout } = importFile(box, "CLAUDE.md", markdown);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Left out line 2: a rule may have 800 bytes.*\nLeft out line 4/);
    expect(texts(json(box, "list"))).toEqual(["Never commit directly to main", "Use tabs"]);
    expect(texts(json(box, "list", "--pending"))).toEqual(["Mistakes: Skip tests"]);
    expect(importFile(box, "CLAUDE.md", markdown, "--json").json).toMatchObject({ imported: 0, skipped: 3 });
  });

  test.each([
    '---\npaths:\n  - "src/**"\n  - *.{ts,js}\n---\n- Use tabs',
    "---\nglobs: src/**, *.{ts,js}\n---\n- Use tabs",
    "- Use tabs (paths: `src/**`, `*.{ts,js}`)",
  ])("keeps the paths of %j", (markdown) => {
    using box = sandbox();
    importFile(box, "rule.md", markdown);
    expect(json(box, "list")).toMatchObject([{ text: "Use tabs", paths: ["src/**", "*.{ts,js}"] }]);
  });

  test("of 200 rules leaves those that were added by hand told", () => {
    using box = sandbox();
    const own = ["Keep prices in cents", "Name branches after rivers", "Answer briefly"];
    for (const rule of own) memory(box, "add", rule);
    importFile(
      box,
      "CLAUDE.md",
      Array.from({ length: 200 }, (_, n) => `- Keep module m${n} free of cycles\n`).join(""),
    );
    const { context } = claudeSession(box).start();
    for (const rule of own) expect(context).toContain(rule);
  });

  test("refuses a file in Windows-1252", () => {
    using box = sandbox();
    const { status, stderr } = importFile(box, "CLAUDE.md", Buffer.from("- Don\x92t skip the caf\xe9 tests", "latin1"));
    expect([status, stderr]).toEqual([1, expect.stringContaining("UTF-8")]);
    expect(json(box, "list")).toEqual([]);
  });
});
