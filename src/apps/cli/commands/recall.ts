import {
  DEFAULT_HITS,
  describeSource,
  formatHits,
  MAX_HITS,
  recall as search,
} from "../../../knowledge/recall/search.ts";
import { UserError } from "../../../lib/errors.ts";
import { plural } from "../../../lib/text.ts";
import type { Runtime } from "../../../session/session.ts";
import { action, JSON_FLAG } from "../command.ts";
import { paint, report } from "../output.ts";
import { progressBar } from "../progress.ts";
import { openRuntime } from "../runtime.ts";

async function forget(runtime: Runtime, session: string | undefined, json: boolean | undefined): Promise<void> {
  const { forgetProject, forgetSession } = await import("../../../knowledge/recall/forget.ts");
  const forgotten = session === undefined ? forgetProject(runtime) : forgetSession(runtime, session);
  report(json, { forgotten }, () => [
    `Recall has forgotten ${plural(forgotten.length, "session")}. The agents' own transcripts are untouched.`,
  ]);
}

export const recall = action({
  description: "Search this project's sessions, on every agent",
  args: {
    query: { type: "positional", required: false, description: 'Words, "a phrase" or the start of a word with *' },
    limit: { type: "string", valueHint: "N", default: String(DEFAULT_HITS), description: "Results at most" },
    "forget-session": { type: "string", valueHint: "ID", description: "Remove a session from the index for good" },
    "forget-project": { type: "boolean", description: "Remove all of this project's sessions so far, for good" },
    ...JSON_FLAG,
  },
  variadic: true,
  examples: [
    "tidemark recall retry backoff",
    `tidemark recall '"connection refused"' --limit 3 --json`,
    "tidemark recall --forget-session 1a2b3c4d",
  ],
  run({ _: words, limit, json, "forget-session": session, "forget-project": project }) {
    const asked = [words.length > 0, session !== undefined, project].filter(Boolean).length;
    if (asked !== 1)
      throw new UserError('give words to search for, or one of --forget-session and --forget-project. See "--help".');
    if (words.length === 0) return forget(openRuntime(), session, json);
    const count = Number(limit);
    if (!Number.isInteger(count) || count < 1 || count > MAX_HITS)
      throw new UserError(`--limit is "${limit}". Use a whole number from 1 to ${MAX_HITS}.`);
    const progress = (total: number): ReturnType<typeof progressBar> => progressBar("Indexing sessions", total);
    const hits = search(openRuntime(), words.join(" "), { limit: count, progress });
    return report(json, hits, () =>
      hits.length === 0
        ? [formatHits(hits)]
        : hits.flatMap((hit) => [paint("dim", describeSource(hit)), `  ${hit.text}`]),
    );
  },
});
