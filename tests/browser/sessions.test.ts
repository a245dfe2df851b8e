import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { NO_BROWSER, useBrowser } from "../support/browser.ts";
import { claudeSession } from "../support/claude.ts";
import { sandbox } from "../support/sandbox.ts";

setDefaultTimeout(90_000);

describe.skipIf(NO_BROWSER)("sessions and recall, in Chromium", () => {
  const open = useBrowser();

  test("running sessions keep their places, focus and selected text, and an open checkpoint stays current", async () => {
    using box = sandbox();
    box.cli(["memory", "add", "Use pnpm, not npm."]);
    const [older, newer] = [claudeSession(box, "older"), claudeSession(box, "newer")];
    older.submit("Add retries to the uploader");
    older.workAt(60_000);
    newer.submit("Port the parser to Rust");
    newer.workAt(40_000);
    await using tab = await open(box, "sessions");
    const { page } = tab;
    await tab.see("30%");
    const picture = () =>
      page
        .locator("canvas")
        .last()
        .evaluate((canvas) => canvas.toDataURL());
    const before = await picture();
    const title = page.getByRole("link", { name: "Add retries" });
    await title.focus();
    await title.evaluate((link) => getSelection().selectAllChildren(link));
    older.workAt(162_000);
    older.fire("pre-compact", { trigger: "auto" });
    await page.getByRole("button", { name: "cx-002" }).waitFor();
    expect(await page.locator("article h2").allTextContents()).toEqual([
      "Port the parser to Rust",
      "Add retries to the uploader",
    ]);
    expect(await page.evaluate(() => [String(getSelection()), document.activeElement.textContent])).toEqual(
      Array(2).fill("Add retries to the uploader"),
    );
    expect(await picture()).not.toBe(before);
    expect(await page.locator(".mark").count()).toBe(2);

    await page.getByRole("button", { name: "cx-002" }).click();
    await tab.see("Nothing so far.");
    const { context } = older.fire("session-start", { source: "compact" });
    expect(context).toContain("Use pnpm, not npm.");
    expect(await page.locator("dialog .telling pre").textContent()).toBe(context);
    await page.goBack();
    await tab.gone("dialog");
    expect(page.url()).toEndWith("#sessions");

    box.cli(["recall", "--forget-session", "newer"]);
    await tab.gone("text=Port the parser");
  });

  test("a hit opens its session at the passage, and Back and reload keep the query", async () => {
    using box = sandbox();
    const session = claudeSession(box);
    session.start();
    session.submit("Speed up the build");
    for (let step = 0; step < 30; step++)
      session.say(step === 20 ? "The c++ linker is the slow part." : `Step ${step} is done.`, 50_000);
    session.workAt(30_000);
    await using tab = await open(box, "recall");
    const { page } = tab;
    await page.getByRole("searchbox").fill("c++");
    await tab.follow("linker is the slow part");
    const turns = page.getByRole("list", { name: "turns" });
    await turns.locator("[aria-current] mark").getByText("c++").waitFor();
    expect(await turns.textContent()).toMatch(/Step 19 .*linker.*Step 21 /);
    const { y } = await turns.locator("[aria-current]").boundingBox();
    expect([y > 0, y < page.viewportSize().height]).toEqual([true, true]);
    expect(await page.locator(".details").textContent()).toMatch(
      /Branch(?:main|master)Ids1Peak fill25% .*Last fill15% /,
    );
    await page.getByRole("list", { name: "requests" }).getByText("Speed up the build").waitFor();
    await page.reload();
    await turns.getByText("linker").waitFor();

    await page.goBack();
    await page.getByRole("list", { name: "results" }).waitFor();
    await page.reload();
    await tab.see("linker is the slow part");
    expect(await page.getByRole("searchbox").inputValue()).toBe("c++");
    await page.getByLabel("Since").fill("whenever");
    await page.getByRole("alert").getByText("whenever").waitFor();
    expect(await page.locator(".hit").count()).toBe(0);
  });
});
