import { createRequire } from "node:module";
import { join } from "node:path";
import type { Context } from "./driver.ts";
import { AGENTS_DIR } from "./environment.ts";
import { type Command, type HostProcess, spawnOptions, supervise } from "./process.ts";

// Wide, so that a message stays on one line.
const SIZE = { cols: 240, rows: 60 };
// Gemini CLI takes an Enter within 40 ms of a paste for a part of it.
const PASTE_GUARD_MS = 60;

export type TerminalProcess = HostProcess & {
  /** The rows that are on the screen now. */
  screen(): string;
  title(): string;
  /** Presses a key, and again now and then while it has no effect: the UIs ignore keys at certain moments. */
  pressUntil(key: string, what: string, done: () => boolean): Promise<void>;
  /** Moves a list's selection up by `steps`, one seen move at a time. `selected` gives the chosen row. */
  moveUp(steps: number, selected: () => string | undefined): Promise<void>;
  /** Pastes `text`, so that its line breaks do not submit it, and presses Enter once it is in the box and `isReady`. */
  submit(text: string, input: () => string, isReady?: () => boolean): Promise<void>;
};

/** Starts a host in a pseudo-terminal. The UIs repaint single cells, so reading them takes a real emulator. */
export function startInTerminal(context: Context, command: Command): TerminalProcess {
  const options = spawnOptions(context, command);
  const { Terminal } = createRequire(join(AGENTS_DIR, "package.json"))("@xterm/headless");
  const emulator = new Terminal({ ...SIZE, allowProposedApi: true, logLevel: "off" });
  const child = Bun.spawn({ ...options, terminal: { ...SIZE, data: (_, bytes) => emulator.write(bytes.slice()) } });
  context.onEnd(() => child.terminal?.close());
  const host = supervise(
    context,
    child,
    child.exited.then(() => new Promise((done) => emulator.write("", done))),
  );

  function rows(from: number): string[] {
    const buffer = emulator.buffer.active;
    const row = (index: number) =>
      buffer
        .getLine(from + index)
        .translateToString(true)
        .trimEnd();
    return Array.from({ length: buffer.length - from }, (_, index) => row(index));
  }
  function press(keys: string): void {
    if (!child.terminal?.closed) child.terminal?.write(keys);
  }

  async function pressUntil(key: string, what: string, done: () => boolean): Promise<void> {
    let pressedAt = 0;
    await host.until(what, () => {
      if (done() || child.exitCode === 0) return true;
      if (Date.now() - pressedAt < 1000) return false;
      pressedAt = Date.now();
      press(key);
      return false;
    });
  }

  let title = "";
  const seen = new Set<string>();
  emulator.onData(press); // Its answers to the host's questions about the terminal.
  emulator.onTitleChange((next: string) => {
    title = next;
  });
  emulator.onWriteParsed(() => {
    for (const row of rows(0)) {
      if (!seen.has(row)) context.shown.push(row);
      seen.add(row);
    }
  });
  context.printed = () =>
    `[title: ${title}]\n${rows(0)
      .join("\n")
      .replace(/\n{3,}/g, "\n\n")}`;

  return {
    ...host,
    screen: () => rows(emulator.buffer.active.baseY).join("\n"),
    title: () => title,
    pressUntil,
    async moveUp(steps, selected) {
      for (let step = 0; step < steps; step++) {
        const before = await host.until("a selected row", selected);
        await pressUntil("\x1b[A", "the selection to move", () => (selected() ?? before) !== before);
      }
    },
    async submit(text, input, isReady = () => true) {
      const start = text.trim().split("\n")[0]?.slice(0, 20) ?? "";
      const holdsText = () => input().includes(start) || input().includes("[Pasted");
      press(`\x1b[200~${text}\x1b[201~`);
      await host.until("the prompt to appear in the input box", () => holdsText() && isReady());
      await Bun.sleep(PASTE_GUARD_MS);
      // The box is also missing for a moment in each repaint, and for longer behind a dialog.
      const isTaken = () =>
        input() === "" ? context.player.state !== "unasked" && !text.startsWith("/") : !holdsText();
      await pressUntil("\r", "the prompt to be taken", isTaken);
    },
  };
}
