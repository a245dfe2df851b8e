import { writeFully } from "../../lib/streams.ts";
import { isTerminal } from "./output.ts";

const WIDTH = 24;
const REDRAW_MS = 80;

export interface Progress {
  advance(amount: number): void;
  /** Wipes the bar. */
  finish(): void;
}

/** A bar on stderr, drawn only on a terminal. It needs no event loop, so it also moves during synchronous work. */
export function progressBar(label: string, total: number): Progress {
  const visible = isTerminal(2) && total > 0;
  const draw = (text: string): void => writeFully(2, `\r${text}\u001b[K`, Infinity);
  let done = 0;
  let drawnAt = 0;
  return {
    advance(amount) {
      done = Math.min(total, done + amount);
      if (!visible || Date.now() - drawnAt < REDRAW_MS) return;
      drawnAt = Date.now();
      const filled = Math.round((done / total) * WIDTH);
      draw(`${label} ${"█".repeat(filled)}${"░".repeat(WIDTH - filled)} ${Math.round((done / total) * 100)}%`);
    },
    finish() {
      if (visible) draw("");
    },
  };
}
