import { afterAll, beforeAll, expect } from "bun:test";
import { chromium } from "playwright-core";
import { dashboard } from "./dashboard.ts";

const executablePath = ["chromium", "chromium-browser", "google-chrome"].map((name) => Bun.which(name)).find(Boolean);
if (!executablePath && process.env.CI)
  throw new Error("Chromium is not on PATH, and CI must run the dashboard's tests.");
if (!executablePath) console.warn("Skipped the dashboard's browser tests: Chromium is not on PATH.");

export const NO_BROWSER = !executablePath;

/** Call it inside `describe`. It gives `open(box, hash)`, which starts a dashboard, or with `ui` opens a second tab on one. */
export function useBrowser() {
  const running = {};
  beforeAll(async () => {
    running.browser = await chromium.launch({ executablePath });
  }, 60_000);
  afterAll(() => running.browser.close(), 60_000);

  /** Closing it fails the test if the page raised an error, broke its CSP or asked another origin for anything. */
  return async function open(box, hash, { command, ui: shared, ...options } = {}) {
    const ui = shared ?? (await dashboard(box, command));
    const page = await running.browser.newPage(options);
    page.setDefaultTimeout(20_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content Security|Trusted/i.test(line.text()) && faults.push(line.text()));
    page.on("request", (request) => request.url().startsWith(ui.url.origin) || faults.push(request.url()));
    await page.goto(`${ui.url}#${hash}`);
    const button = (name, within = page) => within.getByRole("button", { name, exact: true }).first();
    return {
      page,
      ui,
      button,
      see: (text) => page.getByText(text).first().waitFor(),
      gone: (selector) => page.locator(selector).first().waitFor({ state: "detached" }),
      press: (name, within) => button(name, within).click(),
      follow: (name) => page.getByRole("link", { name }).first().click(),
      row: (text) =>
        page.locator(".rule, article").filter({ has: page.locator(".body > p:first-child, h2").getByText(text) }),
      /** Presses a dialog's button, and waits until the dialog has closed. */
      async confirm(name) {
        await button(name, page.locator("dialog")).click();
        await page.locator("dialog").waitFor({ state: "detached" });
      },
      async [Symbol.asyncDispose]() {
        await page.close();
        if (!shared) await ui.stop();
        expect(faults).toEqual([]);
      },
    };
  };
}
