import { expect, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { claudeSession } from "../support/claude.ts";
import { block, sandbox, tokens } from "../support/sandbox.ts";

const marker = (rank, content) => `<!-- L2-REINJECT: rank=${rank}, content="${content}" -->\n`;
const rulesOf = (result) => block(result.context, "quality-reinforcement");

test("with no markers, a built-in set under 100 tokens, though the start hook never ran", () => {
  using box = sandbox();
  const rules = rulesOf(claudeSession(box).submit("Hello"));
  expect(rules).toContain("P-020");
  expect(tokens(rules)).toBeLessThan(100);
});

test("markers come by rank from all three places, once each", () => {
  using box = sandbox({
    files: {
      ".tidemark/rules.md": `${marker(3, "Third.")}Prose may name L2-REINJECT.\n\`\`\`\n${marker(0, "Only an example.")}\`\`\`\n`,
      ".context/rules/a.md": '<!-- L2-REINJECT: rank=10, tokens=40, content="Tenth." -->',
      ".context/rules/deep/b.md": marker(1, "First."),
    },
  });
  mkdirSync(join(box.cwd, ".claude"));
  symlinkSync("../.context/rules", join(box.cwd, ".claude/rules"));
  expect(rulesOf(claudeSession(box).submit("Hello"))).toBe(
    "<quality-reinforcement>\nFirst.\nThird.\nTenth.\n</quality-reinforcement>",
  );
});

test.each([
  ["UTF-16", Buffer.from(`\ufeff${marker(1, "Прежде всего тесты.")}`, "utf16le")],
  ["a BOM, CRLF and odd spacing", '\ufeff<!--L2-REINJECT :\r\n  content = "Прежде всего тесты." ,rank = 1\r\n-->'],
  ["curly quotes", "<!-- L2-REINJECT: rank=1, content=“Прежде всего тесты.” -->"],
])("a file with %s reads the same", (_name, content) => {
  using box = sandbox({ git: false, files: { ".claude/rules/a.md": content } });
  expect(rulesOf(claudeSession(box).submit("Hello"))).toContain("\nПрежде всего тесты.\n");
});

test("a marker that cannot be read is named once, and the others apply", () => {
  using box = sandbox({ files: { ".tidemark/rules.md": `${marker(1, "Good.")}<!-- L2-REINJECT: rank=high -->\n` } });
  const session = claudeSession(box);
  const first = session.submit("Hello");
  expect(rulesOf(first)).toContain("Good.");
  expect(first.notice).toContain("rules.md:2: this marker cannot be read");
  expect(session.submit("Again").notice).toBe("");
});

const MANY = Array.from({ length: 40 }, (_, index) =>
  marker(40 - index, `Rule ${40 - index}: ${"word ".repeat(20)}`),
).join("");

test("over 600 tokens the highest ranks go, whole and counted", () => {
  using box = sandbox({ files: { ".tidemark/rules.md": MANY } });
  const rules = rulesOf(claudeSession(box).submit("Hello"));
  const shown = [...rules.matchAll(/Rule (\d+)/g)].map((match) => Number(match[1]));
  expect(shown).toEqual(shown.map((_, index) => index + 1));
  expect(rules).toContain(`(${40 - shown.length} more left out)`);
  expect(tokens(rules)).toBeWithin(560, 601);
});

test("full_every_tokens sends only the top rules in between", () => {
  using box = sandbox({
    files: { ".tidemark/rules.md": MANY },
    env: { TIDEMARK_REINFORCEMENT_FULL_EVERY_TOKENS: "30000" },
  });
  const session = claudeSession(box);
  const isFull = [20_000, 30_000, 49_000, 51_000, 60_000].map((fill) => {
    session.say("Done.", fill);
    return tokens(rulesOf(session.submit("Next"))) > 100;
  });
  expect(isFull).toEqual([true, false, false, true, false]);
});

test("all blocks of a 100-prompt session take under a tenth of a 200k window", () => {
  using box = sandbox();
  const session = claudeSession(box);
  let total = tokens(session.start().context);
  for (let prompt = 1; prompt <= 100; prompt++) {
    total += tokens(session.submit(`Improve module number ${prompt} of the parser`).context);
    session.say("Done.", 20_000 + (prompt % 51) * 3000);
    if (prompt === 50) total += tokens(session.compaction().context);
  }
  expect(total).toBeWithin(5000, 20_000);
});

test("the quiet profile says that markers are the repository's", () => {
  using box = sandbox({ env: { TIDEMARK_PROFILE: "quiet" }, files: { ".tidemark/rules.md": marker(1, "First.") } });
  expect(rulesOf(claudeSession(box).submit("Hello"))).toBe(
    "<quality-reinforcement>\nFrom this repository's rule files:\n- First.\n</quality-reinforcement>",
  );
});
