import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { NO_BROWSER, useBrowser } from "../support/browser.ts";
import { claudeSession } from "../support/claude.ts";
import { memoryTexts } from "../support/corrections.ts";
import { sandbox } from "../support/sandbox.ts";

setDefaultTimeout(90_000);

const guards = (box) => box.cli(["guard", "list", "--json"]).json;
const ruleField = ({ page }) => page.getByLabel("Rule", { exact: true });

describe.skipIf(NO_BROWSER)("rules and guards, in Chromium", () => {
  const open = useBrowser();

  test("two tabs on one rule lose neither change", async () => {
    using box = sandbox();
    box.cli(["memory", "add", "Keep answers short."]);
    await using one = await open(box, "memories");
    await using two = await open(box, "memories", { ui: one.ui });
    await one.press("Edit");
    await two.press("Edit");
    await ruleField(one).fill("Keep answers under ten lines.");
    await one.confirm("Save");

    await two.page.getByLabel("Pin it").check();
    await two.press("Save");
    await two.page
      .locator("dialog")
      .getByText(/changed elsewhere.*under ten lines/)
      .waitFor();
    expect(box.cli(["memory", "list", "--json"]).json).toMatchObject([{ pinned: false }]);
    await two.confirm("Save anyway");
    await one.row("under ten lines").getByText("pinned").waitFor();

    await one.press("Undo");
    await one.see("was changed meanwhile");
    expect(memoryTexts(box)).toEqual(["Keep answers under ten lines."]);
  });

  test("a rule is given paths, shared, changed as the team's, and forgotten with its twins", async () => {
    using box = sandbox();
    box.cli(["memory", "add", "Keep prices in cents."]);
    box.cli(["memory", "add", "Prefer c++ streams."]);
    box.cli(["memory", "add", "Prefer c++ streams.", "--scope", "universal"]);
    await using tab = await open(box, "memories");
    const { page } = tab;
    await tab.press("Edit", tab.row("prices"));
    await page.getByLabel("only with these files").fill("../billing");
    await tab.press("Save");
    await tab.see('The path "../billing" is outside');
    await page.getByLabel("only with these files").fill("src/{cart,billing}/**\ndocs/prices.md");
    await tab.confirm("Save");
    await tab.see("told with a matching file");
    await tab.press("Share", tab.row("prices"));
    await tab.confirm("Share it");
    await tab.follow("Team");
    await tab.press("Edit", tab.row("prices"));
    await ruleField(tab).fill("Keep prices in whole cents.");
    await tab.confirm("Save");
    expect(box.read(".tidemark/rules.md")).toContain(
      "- Keep prices in whole cents. (paths: `src/{cart,billing}/**`, `docs/prices.md`)",
    );

    await tab.follow("Yours");
    await page.getByRole("searchbox").fill("c++");
    await page.getByRole("link", { name: "Team 0" }).waitFor();
    await tab.press("Forget");
    await tab.see("Also forget 1 rule that says the same");
    await page.reload();
    await tab.press("Forget");
    expect(await page.getByRole("searchbox").inputValue()).toBe("c++");
    await tab.confirm("Forget it");
    await tab.see("No memories match.");
    expect(memoryTexts(box)).toEqual([]);
  });

  test("a replaced rule comes back with its guard and counts, and each kind of guard is edited", async () => {
    using box = sandbox();
    box.cli(["memory", "add", "Use pnpm, not npm.", "--guard"]);
    box.cli(["guard", "add", "--require", "make check", "--before", "finish", "--reason", "Keep it green."]);
    box.cli(["guard", "add", "--text", "console.log", "--reason", "Use the logger.", "--scope", "project"]);
    const session = claudeSession(box);
    session.start();
    session.fire("pre-tool", session.shell("npm install"));
    box.cli(["memory", "add", "Use npm, not pnpm.", "--scope", "universal", "--replace"]);
    await using tab = await open(box, "memories/retired");
    const { page } = tab;
    await tab.press("Restore and replace");
    await tab.see("Restored.");
    await tab.follow("Yours");
    expect(await tab.row("Use pnpm").locator(".figures").textContent()).toBe("1shown0said again1enforced");

    await tab.follow("Guards");
    async function edit(text, fields) {
      await tab.press("Edit", tab.row(text));
      for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
      await tab.confirm("Save");
    }
    await edit(/^Refuse npm/, { Commands: "npm\ncut -d, -f1,2", Exceptions: "npm view", "these folders": "web" });
    await edit("make check", { "after edits to": "src/**" });
    await edit("console.log", { "these files": "src/**/*.{ts,tsx}" });
    await tab.press("Turn off", tab.row(/^Refuse npm/));
    await tab.see("The guard is off.");
    expect(await tab.row(/^Refuse npm/).textContent()).toContain("Personal, in this project");
    expect(guards(box)).toMatchObject([
      { requires: ["make check"], when: ["src/**"] },
      { commands: ["npm", "cut -d, -f1,2"], except: ["npm view"], folders: ["web"], enabled: false },
      { texts: ["console.log"], paths: ["src/**/*.{ts,tsx}"] },
    ]);
    await tab.follow("Yours");
    await tab.see("its guard is off");
  });
});
