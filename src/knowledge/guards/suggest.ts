/** Reads a guard out of a rule's wording. It offers nothing unless the rule is a plain ban on something that it can name. */
import { clip, oneLine } from "../../lib/text.ts";
import { readCall } from "../../shell/call.ts";
import { listed } from "../../shell/dialects.ts";
import { readPrefix } from "./commands.ts";
import type { GuardDraft } from "./guard.ts";
import { matchGuard } from "./match.ts";

const MAX_RULE_LENGTH = 400;

/** Names that can only mean a program. */
const PROGRAMS =
  "npm npx yarn pnpm bun bunx deno pip pip3 pipenv poetry conda uv virtualenv python python2 sudo grep sed awk curl wget " +
  "docker docker-compose podman kubectl helm terraform jest mocha vitest pytest eslint prettier flake8 pylint isort mypy " +
  "ts-node tsc webpack apt apt-get brew mvn gradle rm chmod";
/** Also plain English, or too central to ban whole: these count only with an argument. */
const PROGRAMS_WITH_ARGUMENTS = "git gh go cargo make find cat node prisma rails aws gcloud";
const VERBS =
  "install add ci publish update upgrade push pull commit rebase merge stash reset checkout clean cherry-pick tag " +
  "apply destroy delete prune run test build get";
const FOLDERS = "generated vendor vendored dist build node_modules migrations third_party gen target out";

const BAN = /\b(?:never|don'?t|do not|must not|mustn'?t|should not|shouldn'?t|stop|avoid|no more)\s+(?:ever\s+)?/gi;
const CONTRAST = /(?:,? (?:and |but )?(?:not|never)|,? instead of|,? rather than| over) /gi;
/** A guard cannot tell when such a rule applies. */
const CONDITION =
  /\b(?:unless|except|if|when|whenever|while|until|before|after|without|only|sometimes|usually|try to|for now|during|in (?:ci|prod\w*))\b/i;
/** All that may follow the banned thing. Anything else may narrow the rule. */
const HARMLESS_END =
  /^(?:\s*(?:here|again|ever|anymore|anywhere|at all|please|directly|manually|by hand|yourself|commands?|to install (?:packages|dependencies)|for (?:packages|dependencies|package management|installs)|(?:in|for|on) (?:this|the|our) (?:repo|repository|project|codebase)))*\s*(?:$|[;:!(—–]|[.,](?:\s|$)|- |because\b|since\b)/i;

type Target = Pick<GuardDraft, "commands" | "paths">;
/** What a phrase names, and the text after it. */
type ParsedPhrase = [name: string, rest: string];

export function suggestGuard(text: string): GuardDraft | undefined {
  if (text.length > MAX_RULE_LENGTH) return undefined;
  const rule = oneLine(text).replaceAll("’", "'");
  if (CONDITION.test(rule.replace(/`[^`]*`/g, "")) || rule.endsWith("?")) return undefined;
  const after = (match: RegExpExecArray): string => rule.slice(match.index + match[0].length);
  const targets = [...rule.matchAll(BAN)].map((match) => bannedBy(after(match), rule));
  for (const match of rule.matchAll(CONTRAST)) {
    const preferred = /\b(?:use|uses|run|prefer) ([^.;]+)$/i.exec(rule.slice(0, match.index))?.[1];
    const isNegated = rule.slice(0, match.index).search(BAN) !== -1;
    if (preferred && !isNegated && !/ (?:for|in|on|to) /.test(preferred))
      targets.push({ commands: allOf(after(match), commandAt), paths: [] });
  }
  const commands = [...new Set(targets.flatMap((target) => target.commands))];
  const paths = [...new Set(targets.flatMap((target) => target.paths))];
  if (commands.length + paths.length === 0) return undefined;
  const except = commands.flatMap((name) => (name.includes(" ") || name === "sudo" ? [] : `${name} --version`));
  const draft: GuardDraft = { commands, paths, except, reason: clip(rule, 300), action: "refuse" };
  return refusesItsOwnAdvice(draft, rule) ? undefined : draft;
}

function bannedBy(phrase: string, rule: string): Target {
  const force = /^(?:do(?:ing)? (?:a )?|us(?:e|ing) )?(?:git )?force[- ]?push(?:ing|es)?\b/i.exec(phrase);
  if (force && HARMLESS_END.test(phrase.slice(force[0].length))) {
    const lease = rule.includes("with-lease") ? [] : ["git push --force-with-lease"];
    return { commands: ["git push --force", ...lease], paths: [] };
  }
  const skips = /^(?:us(?:e|ing)|pass(?:ing)?|commit(?:ting)? with) `?--no-verify`?/i.exec(phrase);
  if (skips && HARMLESS_END.test(phrase.slice(skips[0].length)))
    return { commands: ["git commit --no-verify", "git push --no-verify"], paths: [] };
  const edits =
    /^(?:manually |hand-|directly )?(?:edit(?:ing)?|modify(?:ing)?|chang(?:e|ing)|touch(?:ing)?|writ(?:e|ing) (?:to|in|into)) /i.exec(
      phrase,
    );
  if (edits) return { commands: [], paths: allOf(phrase.slice(edits[0].length), pathAt) };
  const runs = /^(?:us(?:e|ing)|run(?:ning)?|call(?:ing)?|do) /i.exec(phrase)?.[0] ?? "";
  return { commands: allOf(phrase.slice(runs.length), (text) => commandAt(text, /^run/i.test(runs))), paths: [] };
}

/** Reads "a, b or c". Nothing, unless the sentence ends harmlessly after it. */
function allOf(phrase: string, read: (text: string) => ParsedPhrase | undefined): string[] {
  const names: string[] = [];
  let rest = phrase;
  for (let found = read(phrase); found; ) {
    names.push(found[0]);
    rest = found[1];
    const joiner = /^(?:,? (?:or|nor|and) |, |\/)/.exec(rest)?.[0];
    found = joiner ? read(rest.slice(joiner.length)) : undefined;
    // In "not npm, pnpm is faster" the comma starts a new clause.
    if (found && joiner === ", " && !/^(?:,| or | nor | and )/.test(found[1])) break;
  }
  return HARMLESS_END.test(rest) ? names : [];
}

function commandAt(text: string, isRun = false): ParsedPhrase | undefined {
  const quoted = /^[`"']([^`"']+)[`"']/.exec(text);
  const words = (quoted?.[1] ?? /^[\w -]+/.exec(text)?.[0] ?? "").trim().split(" ");
  const program = words[0]?.toLowerCase() ?? "";
  const end = quoted ? -1 : words.findIndex((word, at) => at > 0 && !/^--?\w/.test(word) && !listed(VERBS, word));
  const taken = words.slice(0, end === -1 ? undefined : end);
  const needsArguments = listed(PROGRAMS_WITH_ARGUMENTS, program);
  const isProgram = needsArguments ? taken.length > 1 : listed(PROGRAMS, program) || (isRun && quoted !== null);
  const command = [quoted ? taken[0] : program, ...taken.slice(1)].join(" ");
  if (!isProgram || !readPrefix(command) || /[<>(…]|\.\.\./.test(command)) return undefined;
  return [command, text.slice(quoted?.[0].length ?? command.length)];
}

function pathAt(text: string): ParsedPhrase | undefined {
  const found =
    /^(?:(?:any |the )?(?:files?|anything|code) (?:in|under|inside) )?(?:the |any )?(`?)([\w.*/~@-]*[\w*/])\1( (?:folder|directory|dir)\b| files?\b)?/i.exec(
      text,
    );
  const [whole = "", quote, name = "", noun = ""] = found ?? [];
  const rest = text.slice(whole.length);
  const isFolder = noun !== "" && !noun.includes("file");
  if (/^(?:this|that|my|our|your|wrong|other|same|root|parent|current|home|and\/or)$/i.test(name)) return undefined;
  if (isFolder || name.endsWith("/") || (listed(FOLDERS, name) && (quote || / (?:in|under|inside) /.test(whole))))
    return [name.endsWith("/") ? name : `${name}/`, rest];
  const isFile = /\.(?:json|lock|ya?ml|toml|md|env|sum|mod|sql|[jt]sx?|py|go|rs|xml|txt|css|html|snap)$|^\.\w/.test(
    name,
  );
  return isFile || name.includes("/") || name === "node_modules" ? [name, rest] : undefined;
}

/** "Use `npm ci`, not npm" must not become a guard against `npm ci`. */
function refusesItsOwnAdvice(draft: GuardDraft, rule: string): boolean {
  return [
    ...rule.matchAll(/(\S+ )?\b(?:use|run|prefer) `?([\w ./=-]+?)(?=`|,|;|\.? ?$|\. | instead| not| rather| over)/gi),
  ].some(
    ([, before = "", command = ""]) =>
      !/^(?:never|not|\w+n'?t|ever) $/i.test(before) &&
      matchGuard(draft, readCall({ kind: "shell", command }, "/", "/"), []) !== undefined,
  );
}
