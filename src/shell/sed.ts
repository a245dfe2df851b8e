import type { TextEdit } from "../model/tool.ts";

const MAX_SCRIPT_LENGTH = 4000;

function plain(text: string): string {
  return text.replace(/\\(.)/gs, (_, char) => (char === "n" ? "\n" : char));
}

/** The text that a sed or perl script puts in: by `s/old/new/`, and by sed's `a`, `i` and `c`. */
export function editsByScript(whole: string): TextEdit[] {
  const script = whole.slice(0, MAX_SCRIPT_LENGTH);
  const inserted = /^(?:[\d,$]+|\/(?:\\.|[^\\/])*\/) ?[aic][\\ ](.*)/s.exec(script)?.[1];
  if (inserted !== undefined) return [{ text: plain(inserted), replaces: "" }];
  const substitutions = script.matchAll(/(?<![a-z])s([/|#,@:!~])((?:\\.|(?!\1)[^\\])*)\1((?:\\.|(?!\1)[^\\])*)\1/gs);
  return [...substitutions].map(([, , old = "", text = ""]) => ({ text: plain(text), replaces: plain(old) }));
}
