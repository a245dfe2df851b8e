import { DEFAULT_HITS, MAX_CONTEXT, MAX_HITS, type RecallHit, search } from "../../../knowledge/recall/search.ts";
import type { Turn } from "../../../knowledge/recall/turns.ts";
import { describeNothing, describeSource, describeTurn, describeUnknown } from "../../../knowledge/recall/wording.ts";
import { UserError } from "../../../lib/errors.ts";
import { writeFully } from "../../../lib/streams.ts";
import { plural } from "../../../lib/text.ts";
import type { Runtime } from "../../../session/session.ts";
import { action, JSON_FLAG } from "../command.ts";
import { paint, report } from "../output.ts";
import { progressBar } from "../progress.ts";
import { openRuntime } from "../runtime.ts";

export function wholeNumber(flag: string, typed: string, least: number, most: number): number {
  const count = typed.trim() === "" ? Number.NaN : Number(typed);
  if (Number.isInteger(count) && count >= least && count <= most) return count;
  throw new UserError(`${flag} is "${typed}". Use a whole number from ${least} to ${most}.`);
}

export function indexingBar(total: number): ReturnType<typeof progressBar> {
  return progressBar("Indexing sessions", total);
}

/** A remark below a list. Beside JSON it goes to stderr. */
export function note(json: boolean | undefined, text: string): void {
  const fd = json ? 2 : 1;
  writeFully(fd, `${paint("dim", text, fd)}\n`, Infinity);
}

function linesOf(hit: RecallHit): string[] {
  const beside = (turn: Turn): string => paint("dim", `    ${describeTurn(turn)}`);
  return [
    paint("dim", describeSource(hit)),
    ...(hit.context?.before.map(beside) ?? []),
    `${hit.context ? "  > " : "  "}${hit.text}`,
    ...(hit.context?.after.map(beside) ?? []),
    ...(hit.request ? [paint("dim", `  after the request: ${hit.request}`)] : []),
  ];
}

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
    query: {
      type: "positional",
      required: false,
      description: 'A question, words, "a phrase" or a word\'s start with *',
    },
    since: { type: "string", valueHint: "DATE", description: "From this date on: 2026-03-02, yesterday, 7d" },
    until: { type: "string", valueHint: "DATE", description: "Up to and including this date" },
    file: {
      type: "string",
      valueHint: "PATH",
      description: "Only sessions that touched it; without a query, its history",
    },
    kind: { type: "string", valueHint: "KIND", description: "Only prompt, answer, command, edit or read" },
    "all-projects": { type: "boolean", description: "Search every project" },
    context: { type: "string", valueHint: "N", description: "Show N turns before and after each result" },
    limit: { type: "string", valueHint: "N", default: String(DEFAULT_HITS), description: "Results at most" },
    "forget-session": { type: "string", valueHint: "ID", description: "Remove a session from the index for good" },
    "forget-project": { type: "boolean", description: "Remove all of this project's sessions so far, for good" },
    ...JSON_FLAG,
  },
  variadic: true,
  repeatable: ["kind"],
  examples: [
    "tidemark recall why did we drop the retry in March",
    `tidemark recall '"connection refused"' --since 7d --context 2`,
    "tidemark recall --file src/uploader.ts",
    "tidemark recall --forget-session 1a2b3c4d",
  ],
  run(args, valuesOf) {
    const { _: words, since, until, file, json, "forget-session": session, "all-projects": allProjects } = args;
    const kind = args.kind === undefined ? undefined : valuesOf("kind").join();
    const isSearch = words.length > 0 || (since ?? until ?? file ?? kind) !== undefined;
    const asked = [isSearch, session !== undefined, args["forget-project"]].filter(Boolean).length;
    if (asked !== 1 || (allProjects && !isSearch))
      throw new UserError(
        'give words or filters to search with, or else one of --forget-session and --forget-project. See "--help".',
      );
    if (!isSearch) return forget(openRuntime(), session, json);
    const options = {
      ...{ since, until, file, kind, allProjects, dir: process.cwd(), progress: indexingBar },
      limit: wholeNumber("--limit", args.limit, 1, MAX_HITS),
      context: wholeNumber("--context", args.context ?? "0", 0, MAX_CONTEXT),
    };
    const result = search(openRuntime(), words.join(" "), options);
    const { hits, more } = result;
    report(json, hits, () => [
      ...(hits.length > 0 ? hits.flatMap(linesOf) : [describeNothing(options)]),
      ...describeUnknown(result).map((line) => paint("dim", line)),
    ]);
    const remedy = hits.length < MAX_HITS ? "Raise --limit, or narrow the search." : "Narrow the search.";
    return more ? note(json, `More results were cut after ${hits.length}. ${remedy}`) : undefined;
  },
});
