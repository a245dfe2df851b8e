/** Finds in an index the rules that bear on a prompt or a tool call. */
import { resolve } from "node:path";
import { canonicalPath, pathWithin } from "../../lib/files.ts";
import { matchesGlob } from "../../lib/glob.ts";
import { type IndexBody, SCORE_UNIT, type Trigger } from "./index-file.ts";
import { termsOf } from "./terms.ts";

/** Of a long prompt, the request is at one end, and the middle is pasted. */
const END_LENGTH = 750;
/** The least score of a rule that bears, where a word that few rules have gives about 1. */
const FLOOR = 0.7;
/** A rule must also reach this share of the best one's score. */
const SHARE_OF_BEST = 0.3;
const MAX_MATCHES = 16;
/** The branch, the goal and the files in work count for less than what the user has just said. */
const BACKGROUND_PERCENT = 90;

/** Far more than honest globs need, and all that a clone may add to a tool call. */
const MATCHING_MS = 250;

/** The cue that any edit gives. */
export const EDIT = "@edit";

function endsOf(text: string): string {
  return text.length > 2 * END_LENGTH ? `${text.slice(0, END_LENGTH)} ${text.slice(-END_LENGTH)}` : text;
}

/** The places of the rules that bear on a prompt, the best first. */
export function searchRules(index: IndexBody, prompt: string, background = ""): number[] {
  const scores = new Int32Array(index.size);
  const seen = new Set<string>();
  const count = (text: string, percent: number): void => {
    for (const term of termsOf(endsOf(text))) {
      if (!seen.has(term)) index.addWeights(term, percent, scores);
      seen.add(term);
    }
  };
  count(prompt, 100);
  count(background, BACKGROUND_PERCENT);

  const best: number[] = [];
  const scoreAt = (rank: number): number => scores[best[rank] ?? -1] ?? 0;
  let least = FLOOR * SCORE_UNIT;
  for (let place = 0; place < scores.length; place++) {
    const score = scores[place] ?? 0;
    if (score <= least) continue;
    let rank = Math.min(best.length, MAX_MATCHES - 1);
    for (; rank > 0 && scoreAt(rank - 1) < score; rank--) best[rank] = best[rank - 1] ?? 0;
    best[rank] = place;
    if (best.length === MAX_MATCHES) least = scoreAt(MAX_MATCHES - 1);
  }
  return best.filter((_, rank) => scoreAt(rank) >= scoreAt(0) * SHARE_OF_BEST);
}

/** The places of the rules for these files. A file is named as seen from `cwd`, and may lie behind a link. */
export function rulesForFiles(triggers: Trigger[], files: string[], cwd: string, root: string): number[] {
  const inner = files.flatMap(
    (file) =>
      pathWithin(root, resolve(cwd, file)) ??
      pathWithin(root, resolve(canonicalPath(cwd), pathWithin(cwd, resolve(cwd, file)) ?? canonicalPath(file))) ??
      [],
  );
  const deadline = Date.now() + MATCHING_MS;
  return triggers.flatMap(({ cue, glob, places }) =>
    glob && Date.now() < deadline && inner.some((path) => path.includes(cue) && matchesGlob(glob, path)) ? places : [],
  );
}

function hasWords(command: string, cue: string): boolean {
  const isGap = (at: number): boolean => " \t\n;&|()'\"/".includes(command.charAt(at));
  for (let at = command.indexOf(cue); at !== -1; at = command.indexOf(cue, at + 1)) {
    if (isGap(at - 1) && isGap(at + cue.length)) return true;
  }
  return false;
}

/** The places of the rules about this command line, or about what usually follows it. */
export function rulesForAction(triggers: Trigger[], command: string): number[] {
  return triggers.flatMap(({ cue, glob, places }) => (!glob && hasWords(command, cue) ? places : []));
}
