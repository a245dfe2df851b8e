// Drives the terminal UI, which alone has /rewind and passes for a session with a person at it.
import { join } from "node:path";
import type { Context, Driver } from "../driver.ts";
import { findFiles, readIfPresent, setInJson } from "../files.ts";
import { oneShot } from "../one-shot.ts";
import type { Command } from "../process.ts";
import { startInTerminal } from "../terminal.ts";
import { serveQwenModel } from "./qwen-model.ts";

const MODEL = "qwen3-coder-next";

const SETTINGS: [string[], unknown][] = [
  [["general", "enableAutoUpdate"], false],
  [["privacy", "usageStatisticsEnabled"], false],
  [["tools", "todoWrite", "enabled"], true],
  // These would ask the model outside the script.
  [["memory", "enableManagedAutoMemory"], false],
  [["memory", "enableManagedAutoDream"], false],
  [["ui", "enableFollowupSuggestions"], false],
];

function command(context: Context, sessionId: string, chat: () => string): Command {
  const { model = MODEL, resume } = context.options;
  const defaults = join(context.scratch, "system-defaults.json");
  setInJson(defaults, SETTINGS);
  return {
    program: "qwen",
    args: ["--auth-type", "openai", "--approval-mode", "yolo", resume ? "--resume" : "--session-id", sessionId],
    env: {
      OPENAI_API_KEY: "stand-in",
      OPENAI_BASE_URL: serveQwenModel(context, chat),
      OPENAI_MODEL: model,
      QWEN_CODE_NO_RELAUNCH: "1",
      QWEN_CODE_SYSTEM_DEFAULTS_PATH: defaults,
    },
  };
}

export const qwenCode: Driver = {
  limits: { window: 262_144, compactsAt: 222_823 },
  async start(context) {
    const { home, player } = context;
    const sessionId = context.options.resume ?? crypto.randomUUID();
    const transcriptPath = () => findFiles(join(home, ".qwen", "projects"), `*/chats/${sessionId}.jsonl`)[0];
    const chat = () => readIfPresent(transcriptPath() ?? "") ?? "";
    const started = command(context, sessionId, chat);
    if (context.options.scripted)
      return oneShot(context, (prompt) => ({ ...started, args: [...started.args, "-p", prompt] }));
    const host = startInTerminal(context, started);

    const shows = (text: string) => () => host.screen().includes(text);
    /** The input box is the last row that starts with the mark of YOLO mode. */
    const input = () =>
      host
        .screen()
        .match(/^\* .*$/gm)
        ?.at(-1) ?? "";
    const isIdle = () => input().includes("Type your message") && !/esc to cancel|Initializing/.test(host.screen());
    const count = (subtype: string) => chat().split(`"subtype":"${subtype}"`).length;

    await host.until("the input box", isIdle);
    return {
      async prompt(text) {
        await host.submit(text, input);
        await host.until("the end of the turn", () => /answered|failed/.test(player.state) && isIdle());
      },
      interrupt: () => host.pressUntil("\x1b", "the turn to be cancelled", isIdle),
      async compact() {
        const before = count("chat_compression");
        await host.submit("/compress", input);
        await host.until("the end of the compression", () => count("chat_compression") > before && isIdle());
      },
      async rewind(prompts) {
        const selected = () => host.screen().match(/› #\d+/)?.[0];
        // /rewind opens nothing if the UI takes itself for busy at that moment. Esc, pressed twice, can be repeated.
        await host.pressUntil(
          "\x1b[27u\x1b[27u",
          "the list of prompts",
          () => input() === "" && selected() !== undefined,
        );
        await host.moveUp(prompts - 1, selected);
        await host.pressUntil("\r", "the question what to restore", shows("Restore conversation only"));
        const before = count("rewind");
        // Where the turns changed files, the first choice restores those too, which does no harm here.
        await host.pressUntil("\r", "the rewind", () => count("rewind") > before && input() !== "");
        // The undone prompt is put back in the box.
        await host.pressUntil("\x15", "an empty input box", isIdle);
      },
      async quit() {
        await host.submit("/quit", input);
        await host.ended();
      },
      until: host.until,
      sessionId: () => sessionId,
      transcriptPath,
    };
  },
};
