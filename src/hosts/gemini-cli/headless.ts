/** Nothing that the host hands a hook says whether it runs headless, but the command line of the hook's parent does. */
import { readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";

function parentWords(): string[] {
  if (process.platform === "linux") return readFileSync(`/proc/${process.ppid}/cmdline`, "utf8").split("\0");
  const { stdout } = Bun.spawnSync(["/bin/ps", "-o", "args=", "-p", String(process.ppid)], { timeout: 500 });
  return stdout.toString().trim().split(" ");
}

function hasPipedInput(): boolean {
  return process.platform === "linux" && !/^\/dev\/(?:pts|tty)/.test(readlinkSync(`/proc/${process.ppid}/fd/0`));
}

const isGemini = (word: string): boolean => /^gemini(?:\.js)?$/.test(basename(word)) || word.includes("@google/gemini");

/** Undefined where the parent cannot be seen, as on Windows, or is not the host. */
export function runsHeadless(): boolean | undefined {
  try {
    const words = parentWords();
    if (!words.some(isGemini)) return undefined;
    // An editor drives it through this protocol.
    if (words.some((word) => /^--(?:experimental-)?acp$/.test(word))) return false;
    return words.some((word) => /^(?:-[a-z]?p|--prompt)(?:=|$)/.test(word)) || hasPipedInput();
  } catch {
    return undefined;
  }
}
