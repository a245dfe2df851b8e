import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { NO_BROWSER, useBrowser } from "../support/browser.ts";
import { claudeSession } from "../support/claude.ts";
import { correct } from "../support/corrections.ts";
import { sandbox } from "../support/sandbox.ts";

setDefaultTimeout(90_000);

const PAGES = ["sessions", "review", "memories", "recall"];
const MARKUP = '<img src=x onerror="document.title=1">';

describe.skipIf(NO_BROWSER)("every page, in Chromium", () => {
  const open = useBrowser();

  test("stored markup stays text", async () => {
    using box = sandbox();
    box.cli(["memory", "add", `Never write ${MARKUP}`]);
    box.cli(["guard", "add", "--command", "npm", "--reason", MARKUP]);
    correct(box, "Never force push.");
    box.cli(["memory", "edit", "2", `Never put ${MARKUP} in a page`]);
    claudeSession(box).submit(`Fix the template ${MARKUP}`);
    await using tab = await open(box, "sessions");
    for (const [index, name] of PAGES.entries()) {
      await tab.page.keyboard.press(String(index + 1));
      await tab.page.getByRole("heading", { name, level: 1 }).waitFor();
      if (name === "recall") await tab.page.keyboard.type("template (");
      await tab.see(MARKUP);
      expect(await tab.page.locator("main img").count()).toBe(0);
    }
    expect(await tab.page.locator("mark").first().textContent()).toBe("template");
    await tab.follow(MARKUP);
    await tab.page.getByRole("list", { name: "turns" }).getByText(MARKUP).waitFor();
    expect(await tab.page.locator("main img").count()).toBe(0);
  });

  test("an empty page says what to do, and so does a stale token", async () => {
    using box = sandbox();
    await using tab = await open(box, "sessions");
    await tab.see("tidemark install-hooks");
    for (const [name, advice] of Object.entries({ Review: "memory mine", Memories: "memory add", Recall: "migr*" })) {
      await tab.follow(name);
      await tab.see(advice);
    }
    await tab.page.goto(`${tab.ui.url}x`);
    await tab.page.getByRole("heading", { name: "This address does not open the dashboard" }).waitFor();
    await tab.see("tidemark ui");
  });

  test("on a narrow, dark screen none scrolls sideways, and the banner is in view", async () => {
    using box = sandbox();
    const viewport = { width: 320, height: 640 };
    await using tab = await open(box, "sessions", { command: ["demo", "--ui"], viewport, colorScheme: "dark" });
    const { page } = tab;
    async function fits(selector) {
      await page.locator(selector).first().waitFor();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(viewport.width);
    }
    await fits("canvas");
    await tab.follow("Review");
    await fits(".proposal");
    await tab.follow("Memories");
    await fits(".rule");
    await tab.follow("Recall");
    await page.getByRole("searchbox").fill("timeout");
    await fits(".hit");
    await page.locator(".hit").first().click();
    await fits(".telling");
    await fits("li[aria-current]");

    const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    const dark = await background();
    await page.emulateMedia({ colorScheme: "light" });
    expect(await background()).not.toBe(dark);

    expect(await page.evaluate(() => scrollY)).toBeGreaterThan(100);
    await tab.ui.stop();
    const { y, height } = await page.getByText("The dashboard has stopped.").boundingBox();
    expect([y >= 0, y + height <= viewport.height]).toEqual([true, true]);
  });
});
