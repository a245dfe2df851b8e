/** The sessions that recall must not index. The list is a file of its own, since the index may be deleted at any time. */
import { join } from "node:path";
import { appendLine, readText } from "../../lib/files.ts";
import { asArray, parseObject } from "../../lib/json.ts";
import { fingerprint } from "../../lib/text.ts";

const MAX_LIST_BYTES = 64 * 1024 * 1024;

function listPath(home: string): string {
  return join(home, "recall-forgotten.jsonl");
}

/** `names` are transcripts' paths and sessions' ids. Only their fingerprints are kept. */
export function markForgotten(home: string, names: string[]): void {
  if (names.length > 0) appendLine(listPath(home), JSON.stringify({ v: 1, marks: names.map(fingerprint) }));
}

/** Reads the list at the first question. An unreadable list throws: indexing without it would bring sessions back. */
export function forgottenIn(home: string): (name: string) => boolean {
  let marks: Set<unknown> | undefined;
  return (name) => {
    marks ??= new Set(
      (readText(listPath(home), MAX_LIST_BYTES) ?? "").split("\n").flatMap((line) => asArray(parseObject(line)?.marks)),
    );
    return marks.has(fingerprint(name));
  };
}
