// Drives the terminal UI: headless, there is no /compress, and hooks' context is handled differently.
import { join } from "node:path";
import type { Context, Driver } from "../driver.ts";
import { findFiles, readIfPresent, setInJson } from "../files.ts";
import { oneShot } from "../one-shot.ts";
import type { Command } from "../process.ts";
import { startInTerminal } from "../terminal.ts";
import { serveGeminiModel } from "./gemini-model.ts";

// Only Gemini 2 models are offered the todo tool.
const MODEL = "gemini-2.5-pro";

/** These have no flag or variable, so they join the user's settings for the length of the session. */
const SETTINGS: [string[], unknown][] = [
  [["security", "auth", "selectedType"], "gemini-api-key"],
  [["general", "enableAutoUpdate"], false],
  [["general", "enableAutoUpdateNotification"], false],
  [["privacy", "usageStatisticsEnabled"], false],
  [["ui", "showSpinner"], false],
];

const debugLog = ({ scratch }: Context) => join(scratch, "debug.log");

function command(context: Context, sessionId: string): Command {
  const { model = MODEL, resume } = context.options;
  return {
    program: "gemini",
    args: ["--model", model, "--approval-mode", "yolo", resume ? "--resume" : "--session-id", sessionId],
    env: {
      COLORTERM: "truecolor",
      GEMINI_API_KEY: "stand-in",
      GEMINI_CLI_NO_RELAUNCH: "1",
      GEMINI_DEBUG_LOG_FILE: debugLog(context),
      GOOGLE_GEMINI_BASE_URL: serveGeminiModel(context),
    },
  };
}

export const geminiCli: Driver = {
  limits: { window: 1_048_576, compactsAt: 524_288 },
  async start(context) {
    const { home, cwd, player } = context;
    const sessionId = context.options.resume ?? crypto.randomUUID();
    setInJson(join(home, ".gemini", "trustedFolders.json"), [[[cwd], "TRUST_FOLDER"]]);
    context.onEnd(setInJson(join(home, ".gemini", "settings.json"), SETTINGS));
    const started = command(context, sessionId);
    if (context.options.scripted)
      return oneShot(context, (prompt) => ({ ...started, args: [...started.args, "-p", prompt] }));
    const host = startInTerminal(context, started);

    /** The input box is the last row that starts with the mark of YOLO mode. */
    const input = () =>
      host
        .screen()
        .match(/^[ │]*\* .*$/gm)
        ?.at(-1) ?? "";
    const isIdle = () => host.title().includes("Ready") && input().includes("Type your message");

    /** Enter runs the first suggestion, and the list of them lags behind the typing. */
    function runCommand(name: string): Promise<void> {
      const suggested = new RegExp(`\\* /${name}\\W+${name} `);
      return host.submit(`/${name}`, input, () => suggested.test(host.screen()));
    }

    /** Gives a test for whether `notice` has been shown once more since now. */
    function watchFor(notice: RegExp): () => boolean {
      const count = () => context.printed().match(notice)?.length ?? 0;
      const before = count();
      return () => count() > before;
    }

    /** Gives up after an API error, and says yes when a hook asks for the user's permission. */
    async function answerDialog(): Promise<void> {
      const dialog = () => (input() === "" ? host.screen().split("╭").at(-1) : undefined) ?? "";
      const choose = (label: string) => dialog().match(new RegExp(`(\\d)\\. ${label}`))?.[1];
      const [stop, allow] = [choose("Stop"), choose("Allow once")];
      if (stop) await host.pressUntil(stop, "the error dialog to close", () => input() !== "");
      if (!allow) return;
      const asked = player.requests.length;
      context.approvals.push(
        dialog()
          .replace(/[\s│─╭╮╰╯]+/g, " ")
          .trim(),
      );
      await host.pressUntil(
        allow,
        "the permission dialog to close",
        () => input() !== "" || player.requests.length > asked,
      );
    }

    // The host takes prompts while its start hooks run, and their context would then land in mid-turn.
    // Its next step after them, with or without hooks, is to look for a session to summarise.
    await host.until("the start hooks", () => readIfPresent(debugLog(context))?.includes("[SessionSummary]"));
    await host.until("the input box", isIdle);
    return {
      async prompt(text) {
        const wasStopped = watchFor(/Agent execution (blocked|stopped)/gi);
        // A repository's commands load late, and one that is entered before then is lost.
        await (/^\/\w+$/.test(text) ? runCommand(text.slice(1)) : host.submit(text, input));
        await host.until("the end of the turn", async () => {
          await answerDialog();
          return isIdle() && (/answered|failed/.test(player.state) || wasStopped());
        });
      },
      interrupt: () => host.pressUntil("\x1b", "the turn to be cancelled", isIdle),
      async compact() {
        const hasEnded = watchFor(
          /history compressed|not beneficial|not reduce|(nothing|failed) to compress|not compress/gi,
        );
        await runCommand("compress");
        await host.until("the end of the compression", () => hasEnded() && isIdle());
      },
      async rewind(prompts) {
        const shows = (text: string) => () => host.screen().includes(text);
        await runCommand("rewind");
        await host.until("the list of prompts", shows("Stay at current position"));
        await host.moveUp(prompts, () => host.screen().match(/● .*$/gm)?.at(-1));
        await host.pressUntil("\r", "the question what to restore", shows("Rewind conversation"));
        await host.pressUntil("\r", "the rewind", () => !shows("Rewind conversation")() && input() !== "");
        // The undone prompt is put back in the box.
        await host.pressUntil("\x15", "an empty input box", isIdle);
      },
      async quit() {
        await runCommand("quit");
        await host.ended();
      },
      until: host.until,
      sessionId: () => sessionId,
      transcriptPath: () =>
        findFiles(join(home, ".gemini", "tmp"), `*/chats/session-*-${sessionId.slice(0, 8)}.jsonl`)[0],
    };
  },
};
