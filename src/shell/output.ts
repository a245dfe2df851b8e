/** What a command's output says of itself: whether it failed, and which line says why. */
import { withoutPrivate } from "../lib/redact.ts";
import { stripColour } from "../lib/text.ts";

const SCANNED_AT_EACH_END = 20_000;
const MAX_LINE_LENGTH = 2000;

/** How test runners, compilers, linters and build tools report a failure. Each matches one line. */
const FAILED = [
  /^(?:--- )?FAIL(?:ED|URES?)?\b|^\(fail\)|^not ok \d|^panic: |^Traceback \(most|^Failed!|^Failed: /,
  /^(?:\*\* )?(?:BUILD|TEST) FAIL|^Build FAILED|^\[ERROR\] |^e: |^make(?:\[\d+\])?: \*\*\*|^ninja: build stopped/,
  /(?<![\w.-])[1-9]\d{0,5} (?:tests? )?(?:failed|failing|failures?|fail$|errors?(?:[.,)]|$| in | generated| found)|issues:$)/,
  /\b(?:[Ff]ailures|Errors|[Ff]ailed)[:=] {0,8}[1-9]|^(?:#|ℹ) fail [1-9]/,
  /^error(?:\[\w+\])?: |\berror (?:TS|CS|MSB)\d+|:\d+(?::\d+)?: (?:fatal )?error\b|^(?:vet: )?\S+\.go:\d+:\d+: /,
  /^npm (?:ERR!|error)|\bELIFECYCLE\b|\bERR_PNPM_|\bERROR {1,2}(?:task|run) failed|\bexited (?:with (?:code|status) |\()[1-9]/,
];

/** The summaries that the same tools end with when all is well. */
const PASSED = [
  /^ok\s+\S+\s+(?:\(cached\)|\d)|^PASS$|^OK(?: \(|$)|^test result: ok|^Passed!|^0 issues|^All (?:checks|tests) passed|^Success: no issues/,
  /\bBUILD SUCCE|\bTEST SUCCEEDED|^Build (?:succeeded|complete)|^Finished .{0,60}target|\bCompiled successfully|\bbuilt in \d|^No issues found/,
  /\b[1-9]\d{0,5} (?:passed|passing)\b|\b0 (?:fail|failures)\b|^(?:#|ℹ) fail 0|^Tasks:\s+(\d+) successful, \1 total|^Checked \d+ files? in /,
];

function linesOf(output: string): string[] {
  const ends =
    output.length <= SCANNED_AT_EACH_END * 2
      ? output
      : `${output.slice(0, SCANNED_AT_EACH_END)}\n${output.slice(-SCANNED_AT_EACH_END)}`;
  return stripColour(ends)
    .split("\n")
    .map((line) => line.trim().slice(0, MAX_LINE_LENGTH));
}

/** Undefined when the output has neither a failure nor a summary of success. */
export function verdictIn(output: string): "passed" | "failed" | undefined {
  const lines = linesOf(output);
  const shows = (signs: RegExp[]): boolean => signs.some((sign) => lines.some((line) => sign.test(line)));
  if (shows(FAILED)) return "failed";
  return shows(PASSED) ? "passed" : undefined;
}

/** What a monorepo's runner puts before each line of a package's task. */
const TASK_PREFIX = /^(?:@[\w.-]+\/)?[\w.-]+:[a-z][\w:-]*: /;
/** Lines that only repeat that something failed, or say where to look. */
const ECHO = [
  /^error: script ".*" exited|\bELIFECYCLE\b|^make(?:\[\d+\])?: \*\*\*|\bERROR:? +(?:command finished|task failed|run failed)/,
  /^FAIL\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])$|^\d+ issues:$|:1: : # |^Run '.*help|^hint: |^\$ |^cache (?:hit|miss)/,
  /\bSome errors were emitted|\bexpect\(received\)\./,
];
/** Source code that is quoted with its line numbers. */
const CODE_FRAME = /^(?:> *)?\d+(?: +\d+)? +[|│]/;

/** The first line that names a cause; failing that, the first that reports a failure; failing that, the last. May be empty. */
export function decisiveLine(output: string): string {
  const lines = linesOf(withoutPrivate(output));
  const own = (line: string): string => line.replace(TASK_PREFIX, "");
  const says = (line: string): boolean =>
    /\w/.test(line) &&
    !CODE_FRAME.test(line) &&
    !/^(?:ok\b|PASS\b|--- PASS|warn|FAIL$)|[✓✔]|\(pass\)|\b0 (?:fail|error)/i.test(line);
  const signs = [
    /(?:Error|Exception)\b[^ ]{0,20}: \S|\berror(?:\[\w+\]| [A-Z]{2,3}\d+)?: \S|^(?:fatal|panic):|panicked at|^FAIL(?:ED)?\b.{1,200}(?:: | - )\S|^E {2,}\S/,
    /^[\w./\\-]{1,200}\.\w{1,5}[:(]\d+[:,)]/,
    /\bFAIL|[✗✘✕×]|^not ok|\(fail\)|\bassert|\bexpected\b/,
    ...FAILED,
    /\b(?:fail|error|cannot|can't|not found|no such|denied|unable|undefined|invalid|timed out|refused|are ignored)/i,
  ];
  const telling = lines.map(own).map((line) => (says(line) ? line : ""));
  const causes = telling.map((line) => (ECHO.some((echo) => echo.test(line)) ? "" : line));
  for (const candidates of [causes, telling]) {
    for (const sign of signs) {
      const line = lines[candidates.findIndex((candidate) => sign.test(candidate))];
      if (line) return line.replace(/\s*━+$/, "");
    }
  }
  const last = lines[causes.findLastIndex(Boolean)] ?? lines.findLast(says) ?? "";
  // A monorepo's runner has the last word, so this output was cut short, and ends at random.
  return TASK_PREFIX.test(last) ? "" : last;
}
