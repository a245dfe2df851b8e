import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { NO_BROWSER, useBrowser } from "../support/browser.ts";
import { correct, memoryTexts } from "../support/corrections.ts";
import { sandbox } from "../support/sandbox.ts";

setDefaultTimeout(90_000);

const FOUR = ["Never force push.", "Never run git rebase.", "Always use pnpm, not npm.", "Never edit CHANGELOG.md."];
const guards = (box) => box.cli(["guard", "list", "--json"]).json;
const pendingId = (box, text) =>
  box.cli(["memory", "list", "--pending", "--json"]).json.find((each) => each.text === text).id;

describe.skipIf(NO_BROWSER)("review, in Chromium", () => {
  const open = useBrowser();

  test("the queue is worked from the keyboard", async () => {
    using box = sandbox({ files: { "package.json": '{"scripts":{"lint":"eslint ."}}' } });
    box.cli(["memory", "add", "Use tabs for indentation.", "--scope", "universal"]);
    correct(
      box,
      "No, don't use tabs for indentation. Use spaces instead.",
      "Never force push.",
      "Always run the linter before committing.",
    );
    await using tab = await open(box, "review");
    const { keyboard } = tab.page;
    const current = tab.page.locator("article[aria-current]");
    async function moveTo(text) {
      await current.waitFor();
      for (const key of "kkk") await keyboard.press(key);
      for (let moves = 0; moves < 3 && !(await current.textContent()).includes(text); moves++)
        await keyboard.press("j");
    }
    async function decide(key, left) {
      await keyboard.press(key);
      await tab.page.locator("article").nth(left).waitFor({ state: "detached" });
    }

    await moveTo("force push");
    await tab.see("git push --force origin main");
    await decide("g", 2);
    expect(box.cli(["guard", "test", "git push -f", "--json"]).json.decision).toBe("refuse");

    await moveTo("linter");
    expect(await current.textContent()).toMatch(/require npm run lint to pass before git commit.*Approve with check/);
    await decide("g", 1);
    expect(guards(box).at(-1)).toMatchObject({ requires: ["npm run lint"] });

    expect(await current.textContent()).toMatch(/Use tabs for indentation\. \(Everywhere\).*Approve and replace/);
    await keyboard.press("e");
    await tab.page.getByLabel("Rule", { exact: true }).fill("Use spaces, not tabs, for indentation.");
    await keyboard.press("Enter");
    await tab.gone("dialog");
    await decide("a", 0);
    await tab.see("Nothing to review");
    expect(memoryTexts(box, "--status", "replaced")).toEqual(["Use tabs for indentation."]);
    await keyboard.press("u");
    await tab.see("Undone");
    expect(memoryTexts(box)).toContain("Use tabs for indentation.");
    expect(memoryTexts(box, "--pending")).toEqual(["Use spaces, not tabs, for indentation."]);
  });

  test("nothing moves under the mouse, and a double click decides one card", async () => {
    using box = sandbox();
    correct(box, ...FOUR);
    await using tab = await open(box, "review", { viewport: { width: 1100, height: 1400 } });
    const { mouse } = tab.page;
    const cards = tab.page.locator("article");
    await cards.nth(3).waitFor();
    const texts = await cards.locator("h2").allTextContents();
    const boxOf = (index, name = "Approve") => tab.button(name, tab.row(texts[index])).boundingBox();

    const [second, third] = [await boxOf(1), await boxOf(2)];
    await mouse.move(second.x + second.width - 3, second.y + 10);
    await mouse.down();
    await cards.nth(1).getByText("In past sessions").waitFor();
    expect(await boxOf(1)).toEqual(second);
    box.cli(["memory", "reject", String(pendingId(box, texts[0]))]);
    await cards.nth(3).waitFor({ state: "detached" });
    expect(await boxOf(1)).toEqual(second);
    await mouse.up();
    await tab.see("Approved:");
    expect([memoryTexts(box), guards(box)]).toEqual([[texts[1]], []]);
    expect(await boxOf(2)).toEqual(third);

    const reject = await boxOf(2, "Reject");
    await mouse.click(reject.x + 10, reject.y + 10);
    await tab.see("Rejected:");
    await mouse.down({ clickCount: 2 });
    await mouse.up({ clickCount: 2 });
    await tab.press("Undo");
    await tab.see("Undone");
    expect(memoryTexts(box, "--pending").sort()).toEqual([texts[2], texts[3]].sort());
  });

  test("a key decides only the card that is selected and in view", async () => {
    using box = sandbox();
    correct(box, ...FOUR);
    await using tab = await open(box, "review", { viewport: { width: 1100, height: 480 } });
    const { page } = tab;
    const selected = page.locator("article[aria-current] h2");
    await selected.waitFor();
    const texts = await page.locator("article h2").allTextContents();
    await page.keyboard.press("j");
    box.cli(["memory", "reject", String(pendingId(box, texts[0]))]);
    await page.locator("article").nth(3).waitFor({ state: "detached" });
    expect(await selected.textContent()).toBe(texts[1]);

    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await page.keyboard.press("r");
    expect((await selected.boundingBox()).y).toBeGreaterThan(0);
    await page.keyboard.press("a");
    await tab.see("Approved:");
    expect(memoryTexts(box)).toEqual([texts[1]]);

    box.cli(["memory", "reject", String(pendingId(box, texts[2]))]);
    await selected.waitFor({ state: "detached" });
    await page.keyboard.press("r");
    await page.keyboard.press("j");
    await page.keyboard.press("a");
    await tab.see("Nothing to review");
    expect(memoryTexts(box)).toContain(texts[3]);
  });
});
