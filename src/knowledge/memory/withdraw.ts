/** Takes back the proposals that came from turns which the user has rewound. Approved rules stay: they were a decision. */
import { asString } from "../../lib/json.ts";
import type { Host } from "../../model/host.ts";
import { follow } from "../../session/follow.ts";
import { cleanText } from "./memory.ts";
import { isQuotedIn } from "./same-words.ts";
import type { Bookmark } from "./statements.ts";
import { getMemory, updateMemory, withdrawMemory } from "./store/rows.ts";
import type { Store } from "./store/store.ts";

interface Quote {
  rowid: number;
  memory: number;
  quote: string;
  reported: number;
}

function withdraw(store: Store, { rowid, memory: id }: Quote): void {
  store.db.run("DELETE FROM evidence WHERE rowid = ?", rowid);
  const { evidence, times_repeated } = getMemory(store, id);
  if (evidence.length === 0) withdrawMemory(store, id);
  else updateMemory(store, id, { times_repeated: Math.max(0, times_repeated - 1) });
}

/** Gives the bookmark to store, which is still `rewound` if the time ran out. */
export function withdrawRewound(
  store: Store,
  host: Host,
  path: string,
  bookmark: Bookmark,
  deadline?: number,
): Bookmark {
  if (!bookmark.rewound) return bookmark;
  let unseen = store.db.all<Quote>(
    `SELECT e.rowid, e.memory, e.quote, e.reported FROM evidence e JOIN memories m ON m.id = e.memory
     WHERE m.status = 'pending' AND e.host = ? AND e.session = ?`,
    host.name,
    bookmark.session ?? "",
  );
  if (unseen.length > 0) {
    const { done } = follow(host, path, {
      // An agent may misquote, so its own call vouches for its quote as well.
      want: unseen.some(({ reported }) => reported) ? "all" : "prompts",
      deadline,
      visit(entry) {
        const reported = entry.kind === "call" && entry.tool.kind === "own" && asString(entry.tool.input.quote);
        const said = entry.kind === "prompt" ? entry.text : reported;
        if (!said || unseen.length === 0) return;
        const text = cleanText(said);
        unseen = unseen.filter(({ quote }) => !isQuotedIn(text, quote));
      },
    });
    if (!done) return bookmark;
  }
  if (unseen.length > 0)
    store.write(() => {
      for (const quote of unseen) withdraw(store, quote);
    });
  return { ...bookmark, rewound: undefined };
}
