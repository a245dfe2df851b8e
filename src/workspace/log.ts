import { join } from "node:path";
import { excerpt } from "../lib/excerpt.ts";
import { appendCapped, readCapped } from "../lib/files.ts";

const MAX_LOG_BYTES = 256 * 1024;

export interface LogLine {
  v: 1;
  time: string;
  /** The hook, and the feature where one failed: `prompt/context-monitor`. */
  source: string;
  message: string;
}

export function logPath(home: string): string {
  return join(home, "tidemark.log");
}

/** Never throws. Falls back to stderr, since stdout belongs to the host. */
export function writeLog(home: string, source: string, message: string): void {
  const line: LogLine = { v: 1, time: new Date().toISOString(), source, message: excerpt(message, 1000) };
  try {
    appendCapped(logPath(home), JSON.stringify(line), MAX_LOG_BYTES);
  } catch {
    console.error(`tidemark ${source}: ${line.message}`);
  }
}

/** Oldest first. */
export function readLog(home: string): LogLine[] {
  return readCapped(logPath(home));
}
