import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Agent, Context } from "../driver.ts";
import { readIfPresent, setInJson } from "../files.ts";
import type { Command } from "../process.ts";
import { startInTerminal } from "../terminal.ts";

// A very short turn is never reported as busy, so only a stretch of idleness shows that it is over.
const SETTLE_MS = 1000;

type Presence = { sessionId?: string; status?: string; updatedAt?: number };

/** The UI takes prompts while its MCP servers connect, and the first request would then lack their tools. */
function serversAreSettled(log: string): boolean {
  const servers = (event: string) => new Set(log.match(new RegExp(`MCP server "[^"]+"(?=: (${event}))`, "g")));
  if (!log.includes("Loaded plugins")) return false;
  if (!log.includes("mcp runtime arm")) return true; // There are none.
  const started = servers("Starting connection");
  return started.size > 0 && started.isSubsetOf(servers("Connection established|Connection failed"));
}

export async function startTerminalUi(context: Context, command: Command): Promise<Omit<Agent, "transcriptPath">> {
  const { home, cwd, player } = context;
  setInJson(join(home, ".claude.json"), [
    [["hasCompletedOnboarding"], true],
    [["customApiKeyResponses", "approved"], [command.env.ANTHROPIC_API_KEY]],
    [["projects", cwd, "hasTrustDialogAccepted"], true],
  ]);
  const debugLog = join(context.scratch, "debug.log");
  const host = startInTerminal(context, { ...command, args: [...command.args, "--debug-file", debugLog] });

  // The host keeps its session id and whether it is busy in a file, which it removes on exit.
  let lastPresence: Presence = {};
  function presence(): Presence {
    try {
      lastPresence = JSON.parse(readFileSync(join(home, ".claude", "sessions", `${host.pid}.json`), "utf8"));
    } catch {
      // Not there, or half written: the last reading stands.
    }
    return lastPresence;
  }

  /** The input box lies between the last two rules. */
  const input = () =>
    host
      .screen()
      .split(/^─{20,}.*$/m)
      .at(-2) ?? "";

  async function answerPermission(): Promise<void> {
    const asked = () => host.screen().match(/^ *Do you want to .*\?$/m);
    if (!asked()) return;
    const dialog =
      host
        .screen()
        .split(/^─{20,}$/m)
        .at(-1) ?? "";
    context.approvals.push(dialog.replace(/[\s╌]+/g, " ").trim());
    const key = dialog.includes("(MCP)") && context.options.allowMcp === false ? "\x1b" : "\r";
    await host.pressUntil(key, "the permission dialog to close", () => !host.screen().includes(dialog));
  }

  async function prompt(text: string): Promise<void> {
    const sentAt = Date.now();
    await host.submit(text, input);
    let busyAt = Date.now();
    await host.until("the end of the turn", async () => {
      await answerPermission();
      const { status, updatedAt = 0 } = presence();
      const screen = host.screen();
      const hasBegun = player.state !== "unasked" || text.startsWith("/") || screen.includes("blocked by hook");
      if (status !== "idle" || !hasBegun || screen.includes("esc to interrupt")) {
        busyAt = Date.now();
        return false;
      }
      return updatedAt > sentAt || Date.now() - busyAt > SETTLE_MS;
    });
  }

  await host.until("the input box", () => input().includes("❯") && presence().status === "idle");
  if (context.options.waitForServers !== false)
    await host.until("its MCP servers", () => serversAreSettled(readIfPresent(debugLog) ?? ""));
  return {
    prompt,
    compact: () => prompt("/compact"),
    async clear() {
      const before = presence().sessionId;
      await host.submit("/clear", input);
      await host.until("a new session", () => presence().sessionId !== before && presence().status === "idle");
    },
    async rewind(prompts) {
      const shows = (text: string) => () => host.screen().includes(text);
      await host.pressUntil("\x1b\x1b", "the list of prompts", shows("(current)"));
      await host.moveUp(prompts, () =>
        host
          .screen()
          .match(/^ *❯ .*$/gm)
          ?.at(-1),
      );
      await host.pressUntil("\r", "the question what to restore", shows("Restore conversation"));
      await host.pressUntil("\r", "the rewind", () => !shows("Restore conversation")() && input().includes("❯"));
      // The undone prompt is put back in the box.
      await host.pressUntil("\x15", "an empty input box", () => /^\s*❯\s*(Try .*)?\s*$/.test(input()));
    },
    async quit() {
      await host.submit("/exit", input);
      await host.ended();
    },
    until: host.until,
    sessionId: () => presence().sessionId ?? "",
  };
}
