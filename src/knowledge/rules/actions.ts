/**
 * Finds the rules that are about a command. What a hook says of a call is read only with the call's result, so such a
 * rule is tied to the steps that usually come before its command, as well as to the command itself.
 */
import type { Rule } from "../../model/rule.ts";
import type { Trigger } from "./index-file.ts";
import { EDIT } from "./search.ts";

/** The most important ones; with more, every such call would bring another block. */
const MAX_RULES_PER_ACTION = 4;
const MAX_COMMANDS = 200;

const ACTIONS = [
  {
    about:
      /\bcommit (?:messages?|subjects?|titles?|bod(?:y|ies))|\b(?:before|when|after) (?:every |each |any |a |you )?commit|\b(?:conventional|atomic|small|sign(?:ed)?|your|in) commits?\b|^(?:(?:never|always|do not|don['’]t|only):? )?(?:git )?(?:commit|amend)s?\b|co-authored-by|sign-?off/i,
    cues: [EDIT, "git status", "git diff", "git add", "git commit"],
  },
  {
    about: /(?<![\w-])(?:force[- ])?push(?:ing)?\b(?! notif)|\bpull requests?\b|\bPRs?\b/i,
    cues: ["git add", "git commit", "git push", "gh pr"],
  },
  {
    about: /\bbranch nam|\b(?:name|prefix|create|new|feature|topic) (?:a |your |new )?branch/i,
    cues: ["git status", "git branch", "git checkout", "git switch"],
  },
  {
    about: /\brun(?:ning)?\b[^.;]{0,40}\b(?:tests?|pytest|lint\w*|typecheck|format\w*)\b/i,
    cues: [EDIT],
  },
];

/** Programs that rules name without backticks, and that are no English word. */
const PROGRAMS =
  /\b(?:npm|npx|pnpm|yarn|bunx?|pip3?|uv|poetry|cargo|docker|kubectl|helm|terraform|pytest|psql|gradle|mvn|gcloud)\b/g;
/** A program and its first word, in backticks or, for git, without. */
const COMMAND = /`([a-z][\w.-]{1,30}(?: run)? [a-z][\w:-]{1,30})[ `]|\b(git (?:rebase|merge|reset|stash|tag|pull))\b/g;

/** `rules` are by their places in the index. */
export function actionTriggers(rules: (Rule | undefined)[]): Trigger[] {
  const triggers = new Map<string, Set<number>>();
  const tie = (cue: string, place: number): void => void triggers.set(cue, new Set(triggers.get(cue)).add(place));
  for (const { about, cues } of ACTIONS) {
    const places = rules.flatMap((rule, place) => (rule && about.test(rule.text) ? place : []));
    for (const place of places.slice(0, MAX_RULES_PER_ACTION)) for (const cue of cues) tie(cue, place);
  }
  for (const [place, { text = "" } = {}] of rules.entries()) {
    const named = [...text.matchAll(COMMAND)].map(([, quoted, bare]) => quoted ?? bare ?? "");
    for (const cue of [...named, ...(text.match(PROGRAMS) ?? [])]) {
      const tied = triggers.get(cue);
      if (tied ? tied.size < MAX_RULES_PER_ACTION : triggers.size < MAX_COMMANDS) tie(cue, place);
    }
  }
  return [...triggers].map(([cue, places]) => ({ cue, places: [...places] }));
}
