/** Tells commands that only read from all others. What it does not know is not read-only. */
import { type Call, type Command, isAck } from "./call.ts";
import { listed } from "./dialects.ts";

const READERS =
  "ls cat head tail less more bat nl wc stat file tree du df pwd cd pushd popd echo printf true false : test [ [[ " +
  "grep egrep fgrep rg ag ack diff cmp comm cut tr sort tac rev column paste fold jq od hexdump strings " +
  "which type command whereis whoami id uname hostname date env printenv ps basename dirname realpath readlink " +
  "md5sum sha1sum sha256sum shasum md5 cksum pgrep lsof seq sleep read set export " +
  "dir get-content get-childitem get-item get-location select-string select-object test-path";
const GIT_READERS =
  "status log show diff blame grep ls-files ls-tree cat-file rev-parse rev-list describe shortlog show-ref " +
  "merge-base check-ignore for-each-ref name-rev diff-tree diff-index whatchanged help version";
const OWN_READERS = "status snapshot recall explain doctor help";
const READING_VERBS = "list show get search stats test check view diff status checks";

export function isReadOnly({ commands, writes }: Call): boolean {
  const toDevice = (target: string): boolean => target.startsWith("/dev/");
  return writes.length === 0 && commands.every((command) => command.redirects.every(toDevice) && onlyReads(command));
}

/** Leaves aside where its output is redirected. */
export function onlyReads(command: Command): boolean {
  const { program, args, wraps, parsed } = command;
  if (wraps || program === "" || isAck(command) || listed(READERS, program.toLowerCase())) return true;
  if (args.length === 1 && (args[0] === "--version" || args[0] === "--help")) return true;
  const { options } = parsed;
  const operands = parsed.operands.flatMap(({ word, isValue }) => (isValue ? [] : word));
  const [verb = "", second = ""] = operands;
  const has = (names: string): boolean => options.some((option) => listed(names, option));
  switch (program) {
    case "git":
      return gitOnlyReads(operands, has);
    case "tidemark":
      return listed(OWN_READERS, verb) || listed(READING_VERBS, second) || (verb === "resume" && !has("--cli"));
    case "gh":
      return listed(READING_VERBS, second);
    case "sed":
      return !has("--in-place") && !args.some((word) => /(?:^|[;/\d$])w /.test(word));
    case "awk":
    case "gawk":
      return !has("-i") && !args.some((word) => /system|getline|print[^;}]{0,200}[>|]/.test(word));
    case "find":
      // What `-exec` runs is judged as a command of its own.
      return !has("-delete -fprint -fprintf -fls");
    case "fd":
      return !has("-x -X --exec --exec-batch");
    case "yq":
      return !has("-i --inplace");
    case "uniq":
    case "xxd":
      return parsed.operands.filter(({ word }) => Number.isNaN(Number(word))).length < 2;
    default:
      return false;
  }
}

function gitOnlyReads([verb = "", second, third]: string[], has: (names: string) => boolean): boolean {
  switch (verb) {
    case "branch":
    case "tag":
      return second === undefined ? !has("--unset-upstream") : has("-l --list --contains --merged --no-merged");
    case "remote":
    case "reflog":
      return second === undefined || listed("show get-url", second);
    case "stash":
    case "worktree":
    case "submodule":
      return listed("list show status", second ?? "push");
    case "config":
      if (second?.includes(".") && third === undefined) return !has("--unset --unset-all --remove-section");
      return has("--get --get-all --get-regexp -l --list") || listed("get list", second ?? "set");
    default:
      return listed(GIT_READERS, verb) && !has("--output");
  }
}
