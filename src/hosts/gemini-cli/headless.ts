/** Nothing that the host hands a hook says whether it runs headless, but its command line does. */
import { basename } from "node:path";
import { parentCommand, parentReadsPipe } from "../shared/parent.ts";

const isGemini = (word: string): boolean => /^gemini(?:\.js)?$/.test(basename(word)) || word.includes("@google/gemini");

/** Undefined where the host's command line cannot be seen. */
export function runsHeadless(): boolean | undefined {
  const words = parentCommand();
  if (!words.some(isGemini)) return undefined;
  // An editor drives it through this protocol.
  if (words.some((word) => /^--(?:experimental-)?acp$/.test(word))) return false;
  return words.some((word) => /^(?:-[a-z]?p|--prompt)(?:=|$)/.test(word)) || parentReadsPipe();
}
