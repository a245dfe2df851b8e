/** Reads a required check out of a rule such as "always run the linter before committing". */

import { readCall } from "../../shell/call.ts";
import { checksOf } from "../../shell/checks.ts";
import { readPrefix } from "./commands.ts";
import { FINISH } from "./guard.ts";
import { type CheckKind, projectCheck } from "./project-checks.ts";

const FILLER =
  /^(?:(?:no|please|always|you must|you should|we|remember to|don'?t forget to|be sure to|make sure to|from now on|first),? )+/i;
const RUN = "(?:(?:always )?(?:re-?)?run|make sure(?: that)?|ensure(?: that)?|check that|verify(?: that)?)";

/** Each must be the whole sentence, so that a condition or an exception leaves it without an offer. */
const FORMS = [
  `^${RUN} (?<checks>.+?),? (?:before|prior to) (?<moments>.+)$`,
  `^before (?<moments>.+?),? ${RUN} (?<checks>.+)$`,
  "^(?<checks>.+?) (?:must|should|has to|have to|needs? to) pass before (?<moments>.+)$",
  "^(?:never|don'?t|do not) (?<moments>.+?) (?:without|before) (?:first )?running (?<checks>.+)$",
  `^${RUN} (?<checks>.+?) after (?:(?:making|you make) )?(?:any |every |each |your )?(?:code )?(?:changes?|edits?|editing)$`,
];

const MOMENTS: [RegExp, string][] = [
  [/^(?:git )?commit(?:s|ting)?$/, "git commit"],
  [/^(?:git )?push(?:es|ing)?$/, "git push"],
  [/^(?:open|creat|mak|submitt?|rais)(?:e|ing)? (?:a |the )?(?:pr|pull request)$/, "gh pr create"],
  [
    /^(?:finish|stopp?|wrapp?|end)(?:ing)?(?: up| (?:a|the|your) (?:task|turn|work))?$|^(?:are )?(?:done|finished)$/,
    FINISH,
  ],
  [/^(?:say|claim|tell|declar|call|report|mark|consider)\w*(?: [\w']+){0,5} (?:done|finished|complete|ready)$/, FINISH],
];

const KINDS: [RegExp, CheckKind][] = [
  [/^(?:unit )?test(?:s| suite)?$/, "test"],
  [/^lint(?:ers?|ing| checks?)?$/, "lint"],
  [/^type[- ]?check(?:s|er|ing)?$/, "types"],
  [/^build$/, "build"],
];

function listIn(text: string): string[] {
  return text.split(/,? (?:and|or|then|&&) |, /);
}

function momentOf(phrase: string): string | undefined {
  const quoted = /^(?:running |you run )?`([^`]+)`$/.exec(phrase)?.[1];
  if (quoted) return readPrefix(quoted) && quoted;
  const bare = phrase
    .toLowerCase()
    .replace(/^(?:you're |you |we |i |every |each |any |a |making a )+/, "")
    .replace(/ (?:(?:any |your |the )?(?:changes|code)|anything)$/, "");
  return MOMENTS.find(([form]) => form.test(bare))?.[1];
}

function checkOf(phrase: string, root: string | undefined): string | undefined {
  const name = phrase
    .replace(/ (?:first|locally|pass(?:es)?|succeeds?|(?:is|are) green)$/i, "")
    .replace(/^(?:all |the |our |full )+/i, "");
  const quoted = /^`([^`]+)`$|\(`([^`]+)`\)$/.exec(name);
  if (quoted) return readPrefix(quoted[1] ?? quoted[2] ?? "") && (quoted[1] ?? quoted[2]);
  const kind = KINDS.find(([form]) => form.test(name.toLowerCase()))?.[1];
  if (kind) return root && projectCheck(root, kind);
  // Without quotes, only the words of a known check are told from prose.
  const [check] = checksOf(readCall({ kind: "shell", command: name }, "/", "/"));
  const words = name.split(" ").filter((word) => !/^(?:run|check)$|^[-.]/.test(word));
  return check && readPrefix(name) && words.every((word) => ` ${check.kind} `.includes(` ${word} `)) ? name : undefined;
}

export function requiredBy(
  rule: string,
  root: string | undefined,
): { requires: string[]; before: string[] } | undefined {
  const sentence = rule.replace(FILLER, "").replace(/[.!]$/, "");
  const found = FORMS.map((form) => new RegExp(form, "i").exec(sentence)?.groups).find(Boolean);
  if (!found?.checks) return undefined;
  // `a && b` in one pair of backticks names two checks.
  const named = found.checks.replace(/`[^`]+`/g, (quoted) => quoted.replaceAll(" && ", "` && `"));
  const requires = listIn(named).map((phrase) => checkOf(phrase, root));
  const before = found.moments === undefined ? [FINISH] : listIn(found.moments).map(momentOf);
  const isKnown = (list: (string | undefined)[]): list is string[] => list.every(Boolean);
  return isKnown(requires) && isKnown(before) && !requires.some((check) => before.includes(check))
    ? { requires, before }
    : undefined;
}
