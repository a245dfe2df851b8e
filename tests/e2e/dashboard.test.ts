import { describe, expect, test } from "bun:test";
import { NO_BROWSER, useBrowser } from "../support/browser.ts";
import { installed } from "../support/installed.ts";
import { block } from "../support/sandbox.ts";
import { startAgent } from "./harness/index.ts";

const TIMEOUT = 240_000;

describe.skipIf(NO_BROWSER)("the dashboard beside a real agent", () => {
  const open = useBrowser();

  test.each(["claude-code", "codex-cli"])(
    "in %s a click reaches the model, and the session's page holds what the model was told",
    async (host) => {
      using box = installed(host);
      const start = () => startAgent(host, { home: box.home, cwd: box.cwd });
      await using first = await start();
      await first.send({ prompt: "Add a checkout page" });
      await first.send({ prompt: "No, always use pnpm, not npm." });
      await first.close();

      await using tab = await open(box, "review");
      const { page } = tab;
      await tab.press("Approve with guard");
      await tab.see("the guard is on");

      await using agent = await start();
      const replies = [{ tool: "shell", command: "npm install", usage: 60_000 }];
      const [opening, refused] = await agent.send({ prompt: "Install the payment library", replies });
      expect(block(opening.text, "memories")).toContain("Always use pnpm, not npm.");
      expect(block(refused.text, "guard")).toContain("pnpm");

      await tab.follow("Memories");
      await tab.press("Edit");
      await page.getByLabel("Rule", { exact: true }).fill("Always use pnpm 10, not npm.");
      await tab.confirm("Save");
      const [edited] = await agent.send({ prompt: "Now add the card form" });
      expect(block(edited.text, "rules")).toContain("Always use pnpm 10, not npm.");
      await agent.send({ compact: true });
      await agent.send({ prompt: "Carry on with the form" });
      await agent.close();

      await tab.follow("Sessions");
      await tab.follow("Install the payment library");
      await page.locator(".telling").getByText("<resumption-context>").waitFor();
      const shown = await page.locator(".telling pre").allTextContents();
      const received = agent.requests.map(({ text }) => text).join("\n");
      expect(shown.filter((text) => !received.includes(text))).toEqual([]);
      const ours =
        /^<(project-context|quality-framework|memories|last-session|first-turn|rules|guard|resumption-context)\b.*?<\/\1>/gms;
      const blocks = [...new Set(received.match(ours))];
      expect(blocks.length).toBeGreaterThan(4);
      expect(blocks.filter((text) => !shown.some((each) => each.includes(text)))).toEqual([]);

      const { fill } = box.cli(["status", "--session", agent.sessionId, "--json"]).json;
      const details = await page.locator(".details").textContent();
      expect(details).toContain(`Id${agent.sessionId}`);
      expect(details).toContain(`Last fill${Math.round(fill * 100)}% `);
      await page.getByRole("list", { name: "requests" }).getByText("Now add the card form").waitFor();
    },
    TIMEOUT,
  );
});
