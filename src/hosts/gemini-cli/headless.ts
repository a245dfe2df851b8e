/** Nothing that the host hands a hook says whether it runs headless, but its command line does. */
import { basename } from "node:path";
import { canonicalPath } from "../../lib/files.ts";
import { parentCommand } from "../shared/parent.ts";

const isGemini = (word: string): boolean => /^gemini(?:\.js)?$/.test(basename(word)) || word.includes("@google/gemini");

function hasPipedInput(): boolean {
  return process.platform === "linux" && !/^\/dev\/(?:pts|tty)/.test(canonicalPath(`/proc/${process.ppid}/fd/0`));
}

/** Undefined where the host's command line cannot be seen. */
export function runsHeadless(): boolean | undefined {
  const words = parentCommand();
  if (!words.some(isGemini)) return undefined;
  // An editor drives it through this protocol.
  if (words.some((word) => /^--(?:experimental-)?acp$/.test(word))) return false;
  return words.some((word) => /^(?:-[a-z]?p|--prompt)(?:=|$)/.test(word)) || hasPipedInput();
}
