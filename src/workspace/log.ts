import { excerpt } from "../lib/excerpt.ts";
import { readCapped } from "../lib/files.ts";
import type { Home } from "./home.ts";

const MAX_LOG_BYTES = 256 * 1024;

export interface LogLine {
  v: 1;
  time: string;
  /** The hook, and the feature where one failed: `prompt/context-monitor`. */
  source: string;
  message: string;
}

/** Never throws. Falls back to stderr, since stdout belongs to the host. */
export function writeLog(home: Home, source: string, message: string): void {
  const line: LogLine = { v: 1, time: new Date().toISOString(), source, message: excerpt(message, 1000) };
  try {
    home.append(home.path("log"), JSON.stringify(line), MAX_LOG_BYTES);
  } catch {
    console.error(`tidemark ${source}: ${line.message}`);
  }
}

/** Oldest first. */
export function readLog(home: Home): LogLine[] {
  return readCapped(home.path("log"));
}
