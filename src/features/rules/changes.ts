/** Brings an open session up to date with rules that were added, changed or removed. */
import { digestsIn } from "../../knowledge/rules/index-file.ts";
import { type RuleIndex, withBody } from "../../knowledge/rules/rule-index.ts";
import { isTold, keepRevision, readRevision, readTellings, type Telling } from "../../knowledge/rules/told.ts";
import { clip } from "../../lib/text.ts";
import { readDeliveries } from "../../session/deliveries.ts";
import type { HookContext } from "../feature.ts";
import { listenerOf, RULES, type RulesDraft, wordingsIn } from "./telling.ts";

/** The rest of a large import is left to the prompts that it bears on. */
const MAX_NEW = 5;
const QUOTE_LENGTH = 120;
const NEIGHBOUR_LENGTH = 40;

/** The agent still has the words of a forgotten rule, so it is enough to say where they stand. */
function describe(digest: string, tellings: Telling[], wordings: Map<string, string>): string {
  const wording = wordings.get(digest);
  if (wording) return clip(wording, QUOTE_LENGTH);
  const telling = tellings.findLast(({ rules }) => rules.some(([each]) => each === digest)) as Telling;
  const listed = telling.rules.flatMap(([each, occasion]) => (occasion === "withdrawn" ? [] : each));
  const at = listed.indexOf(digest);
  const same = tellings.filter(({ tag }) => tag === telling.tag);
  const block = `${telling.tag} block${same.length > 1 ? ` (number ${same.indexOf(telling) + 1} of ${same.length})` : ""}`;
  const [before, after] = [at - 1, at + 1].map((place) => wordings.get(listed[place] ?? ""));
  const beside = before ?? after;
  const hint = beside ? `, just ${before ? "after" : "before"} "${clip(beside, NEIGHBOUR_LENGTH)}"` : "";
  return `${listed.length > 1 ? `Rule ${at + 1} of ${listed.length}` : "The one rule given"} in the earlier ${block}${hint}`;
}

/** Leaves out of `gone` what went with a store that was lost or replaced, for as long as it stays away. */
function withoutLost(
  gone: string[],
  tellings: Telling[],
  store: string,
  { journal, workspace }: HookContext,
): string[] {
  const known = journal.get(RULES);
  const isReplaced = workspace.config["memory.enabled"] && known.store !== "" && known.store !== store;
  const team = tellings.flatMap(({ tag, rules }) => (tag === "team-rules" ? rules.map(([digest]) => digest) : []));
  const lost = gone.filter((digest) => (isReplaced ? !team.includes(digest) : known.lost.includes(digest)));
  journal.set(RULES, { store, lost });
  return gone.filter((digest) => !lost.includes(digest));
}

function offerWithdrawals(draft: RulesDraft, current: Set<string>, store: string, context: HookContext): boolean {
  const listener = listenerOf(context);
  const tellings = readTellings(context, listener);
  const told = new Set(tellings.flatMap(({ rules }) => rules.map(([digest]) => digest)));
  const absent = [...told].filter((digest) => !current.has(digest) && isTold(context, listener, digest));
  const gone = withoutLost(absent, tellings, store, context);
  if (gone.length === 0) return true;
  // `forget` has taken its rule's words out of these.
  const wordings = wordingsIn(readDeliveries(context).flatMap(({ blocks }) => blocks));
  return gone.every((digest) =>
    draft.add({ group: "withdrawn", occasion: "withdrawn", digest, text: describe(digest, tellings, wordings) }),
  );
}

export function offerChanges(draft: RulesDraft, index: RuleIndex | undefined, context: HookContext): void {
  const { journal, workspace } = context;
  // Memories that cannot be read just now have not been withdrawn.
  if (index?.header.storeProblem) return;
  const digests = index ? withBody(index, (body) => digestsIn(body.part("digests"))) : [];
  if (!digests) return;
  const earlier = journal.get(RULES).revision;
  // With no record of the session's start, nothing can be said to be new.
  const { source, prompts } = journal.state;
  const known = source === undefined && prompts <= 1 ? undefined : readRevision(workspace.home, earlier);
  let isComplete = offerWithdrawals(draft, new Set(digests), index?.header.store ?? "", context);
  // A rule with paths waits for its files, unless it may be the new wording of one that is withdrawn here.
  const tellsPaths = draft.lines.length > 0;
  let hasNewLeft = false;
  if (index) {
    keepRevision(workspace.home, index);
    withBody(index, (body) => {
      isComplete = draft.offer(body, body.part("pinned"), "pinned") && isComplete;
      const old = new Set(known === undefined ? digests : digestsIn(known));
      const added = digests.flatMap((digest, place) => (old.has(digest) ? [] : place));
      const due = added.values().filter((place) => {
        const { loadedFrom, paths } = body.rule(place);
        return !loadedFrom && (tellsPaths || paths.length === 0);
      });
      hasNewLeft = !draft.offer(body, due.take(MAX_NEW).toArray(), "new");
    });
  }
  journal.set(RULES, {
    revision: hasNewLeft ? earlier : (index?.header.revision ?? ""),
    owed: !isComplete,
    spentCues: [],
  });
}
