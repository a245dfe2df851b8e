/** What identifies a failure from one run to the next, and what kind it is. */
import { excerpt } from "../../lib/excerpt.ts";
import { fingerprint } from "../../lib/text.ts";
import { decisiveLine } from "../../shell/output.ts";
import { storableOutput } from "../../shell/secret-output.ts";

const LINE_LENGTH = 200;

/** What differs between two runs that fail for one reason, and what stands in for it. */
const VARYING: [RegExp, string][] = [
  // A task runner puts the package and the task before each line.
  [/^[@\w/.-]+:[a-z][\w:-]*: /, ""],
  [/(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)\/[^\s'"`:,)]*|[A-Z]:\\[^\s'"]*\\Temp\\[^\s'"`:,)]*/gi, "TEMP"],
  [/ (?:imported )?from '?(?:file:\/\/)?(?:\/|[A-Z]:\\)\S+/g, ""],
  // Worktrees and clones differ in their folders.
  [/(?<![\w.:/@-])(?:[A-Z]:)?[\\/](?:[^\s'"`:\\/]+[\\/])+/g, ""],
  [
    /\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d[:_]\d\d[:_]\d\d[\d.,_]*(?:Z|[+-]\d\d:?\d\d)?)?|\b\d\d?:\d\d:\d\d(?:[.,]\d+)?(?: ?[AP]M)?/g,
    "TIME",
  ],
  [
    /(?<=\.[a-z]{1,4})(?::\d+){1,2}|(?<=\.[a-z]{1,6})(?::\d+:\d+|:\d+(?=:)|\(\d+(?:,\d+)?\))|\b(?:line|col|column|pid)[ :=]+\d+|(?<=sh\)?): ?\d+(?=:)/gi,
    "",
  ],
  [
    /\b\d+(?:\.\d+)? ?(?:[mµn]?s|m|min|seconds?|minutes?)\b|\b0x[\da-f]+|\b(?=[a-f-]*\d)[\da-f][\da-f-]{6,}\b|(?<=:)[3-6]\d{4}\b/gi,
    "N",
  ],
];

/** A test's verdict, or a runner's summary. The same words come with many causes. */
const SAYS_NO_CAUSE =
  /\bassert|\bexpect(?:ed\b|\()|\bwant\b|^(?:--- )?FAIL(?!.*(?:Error|Exception): )|^not ok|\((?:fail|pass)\)|\b\d+ (?:tests? )?(?:fail|error|problem|issue)|\bexit(?:ed)?(?: with)? (?:code|status)|ELIFECYCLE|^make.{0,4}: \*\*\*|\bsome errors\b|\b(?:tests?|build|command|task|run) failed\W*$|\bconflicts?\b.*\bcommit|^\W*(?:hint|usage):|\b(?:complete log|for details)\b/i;

/** Something is missing from the machine or the checkout, or is in the way. The code is not at fault. */
const OF_SURROUNDINGS =
  /not found|no such (?:file|table|host)|no module named|(?:cannot|can't|could not|couldn't|unable to|failed to) (?:find (?:module|package)(?! ['"]\.)|locate|load|resolve|connect|open|reach)|is not (?:recognized|installed|running|set)|not (?:been )?(?:generated|initiali[sz]ed?)|\bmissing (?:go\.sum|script|env|required env|[A-Z]+_[A-Z])|environment variable|\bE(?:NOENT|CONNREFUSED|ADDRINUSE|ACCES|PERM|RESOLVE|BADENGINE)\b|connection refused|already in use|permission denied|not permitted|read-only file|(?:relation|database|role) \S+ does not exist|lock ?file|out of (?:date|sync|memory)|pending migration|externally.managed|unsupported (?:engine|version)|no required module/i;

export interface Failure {
  /** The same for each run that fails in this way. */
  id: string;
  line: string;
  ofSurroundings: boolean;
}

/** Undefined when the output names no cause by which the failure could be known again. */
export function failureIn(command: string, output: string): Failure | undefined {
  const line = excerpt(decisiveLine(storableOutput(command, output)), 2 * LINE_LENGTH);
  const steady = VARYING.reduce((text, [pattern, standIn]) => text.replace(pattern, standIn), line);
  const words = steady.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const ofSurroundings = OF_SURROUNDINGS.test(line);
  if (words.length < 3 || (SAYS_NO_CAUSE.test(steady) && !ofSurroundings) || /\bassert/i.test(line)) return undefined;
  return {
    id: fingerprint(words.join(" ").toLowerCase()).slice(0, 8),
    line: excerpt(line, LINE_LENGTH),
    ofSurroundings,
  };
}
