/** The sessions that recall must not index. The list is a file of its own, since the index may be deleted at any time. */

import { readText } from "../../lib/files.ts";
import { asArray, parseObject } from "../../lib/json.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Home } from "../../workspace/home.ts";

const MAX_LIST_BYTES = 64 * 1024 * 1024;

/** `names` are transcripts' paths and sessions' ids. Only their fingerprints are kept. */
export function markForgotten(home: Home, names: string[]): void {
  if (names.length > 0)
    home.append(home.path("recallForgotten"), JSON.stringify({ v: 1, marks: names.map(fingerprint) }));
}

/** Reads the list at the first question. An unreadable list throws: indexing without it would bring sessions back. */
export function forgottenIn(home: Home): (name: string) => boolean {
  let marks: Set<unknown> | undefined;
  return (name) => {
    marks ??= new Set(
      (readText(home.path("recallForgotten"), MAX_LIST_BYTES) ?? "")
        .split("\n")
        .flatMap((line) => asArray(parseObject(line)?.marks)),
    );
    return marks.has(fingerprint(name));
  };
}
