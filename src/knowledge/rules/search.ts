/** Finds in an index the rules that bear on a prompt or a tool call. */
import { resolve } from "node:path";
import { canonicalPath, pathWithin } from "../../lib/files.ts";
import { matchesGlob } from "../../lib/glob.ts";
import type { IndexBody, Parts } from "./index-file.ts";
import { termsOf } from "./terms.ts";

/** Of a long prompt, the request is at one end, and the middle is pasted. */
const END_LENGTH = 750;
/** The least score of a rule that bears, where a word that few rules have gives about 1. */
const FLOOR = 0.7;
/** A rule must also reach this share of the best one's score. */
const SHARE_OF_BEST = 0.3;
const MAX_MATCHES = 16;
/** The branch, the goal and the files in work count for less than what the user has just said. */
const BACKGROUND_WEIGHT = 0.9;

/** The sign of an action that any edit gives. */
export const EDIT = "@edit";

function weighInto(weights: Map<string, number>, text: string, weight: number): void {
  const ends = text.length > 2 * END_LENGTH ? `${text.slice(0, END_LENGTH)} ${text.slice(-END_LENGTH)}` : text;
  for (const term of termsOf(ends)) weights.set(term, weight);
}

/** The places of the rules that bear on a prompt, the best first. */
export function searchRules(index: IndexBody, prompt: string, background = ""): number[] {
  const terms = new Map<string, number>();
  weighInto(terms, background, BACKGROUND_WEIGHT);
  weighInto(terms, prompt, 1);
  const scores = new Map<number, number>();
  let best = 0;
  for (const [term, share] of terms) {
    index.find(term, (place, weight) => {
      const score = (scores.get(place) ?? 0) + share * weight;
      scores.set(place, score);
      best = Math.max(best, score);
    });
  }
  const least = Math.max(FLOOR, best * SHARE_OF_BEST);
  const matches: [place: number, score: number][] = [];
  scores.forEach((score, place) => void (score >= least && matches.push([place, score])));
  return matches
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .slice(0, MAX_MATCHES)
    .map(([place]) => place);
}

/** The places of the rules for these files. A file is named as seen from `cwd`, and may lie behind a link. */
export function rulesForFiles(globs: Parts["triggers"]["paths"], files: string[], cwd: string, root: string): number[] {
  const inner = files.flatMap(
    (file) =>
      pathWithin(root, resolve(cwd, file)) ??
      pathWithin(root, resolve(canonicalPath(cwd), pathWithin(cwd, resolve(cwd, file)) ?? canonicalPath(file))) ??
      [],
  );
  return globs.flatMap(([glob, places, literal]) =>
    inner.some((path) => path.includes(literal) && matchesGlob(glob, path)) ? places : [],
  );
}

function hasWords(command: string, sign: string): boolean {
  const isGap = (at: number): boolean => " \t\n;&|()'\"/".includes(command.charAt(at));
  for (let at = command.indexOf(sign); at !== -1; at = command.indexOf(sign, at + 1)) {
    if (isGap(at - 1) && isGap(at + sign.length)) return true;
  }
  return false;
}

/** The places of the rules about this command line, or about what usually follows it. */
export function rulesForAction(actions: Parts["triggers"]["actions"], command: string): number[] {
  return actions.flatMap(([sign, places]) => (hasWords(command, sign) ? places : []));
}
