/** Reads a guard out of a rule's wording. It offers nothing unless the rule plainly bans, or requires, something that it can name. */
import { clip, oneLine } from "../../lib/text.ts";
import { readCall } from "../../shell/call.ts";
import { listed } from "../../shell/dialects.ts";
import { readPrefix } from "./commands.ts";
import type { GuardDraft } from "./guard.ts";
import { matchGuard } from "./match.ts";
import { requiredBy } from "./suggest-check.ts";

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
/** "For the docs site, …" narrows what follows in a way that a guard cannot. */
const OTHER_SETTING =
  /(?:^|[.;!] |^\w+, )(?:in|inside|under|within|for|on|with|at)\b(?! (?:this|the|our) (?:repo|repository|project|codebase)\b| general| (?:the )?future)/i;
const VAGUE_NAME = /^(?:this|that|my|our|your|wrong|other|same|root|parent|current|home|project|any|and\/or)$/i;
const SKIPPED_TESTS =
  "it.skip test.skip describe.skip xit( xdescribe( mark.skip unittest.skip t.Skip( #[ignore] @Disabled";
/** All that may follow the banned thing. Anything else may narrow the rule. */
const HARMLESS_END =
  /^(?:\s*(?:here|again|ever|anymore|anywhere|at all|please|directly|manually|by hand|yourself|commands?|to install (?:packages|dependencies)|for (?:packages|dependencies|package management|installs)|(?:in|for|on) (?:this|the|our) (?:repo|repository|project|codebase)))*\s*(?:$|[;:!(—–]|[.,](?:\s|$)|- |because\b|since\b)/i;

type Target = Pick<GuardDraft, "commands" | "paths">;
/** What a phrase names, and the text after it. */
type ParsedPhrase = [name: string, rest: string];

/** What is known of a rule besides its words. */
export interface RuleSetting {
  /** The project's folder, whose build files tell what "the linter" is. */
  root?: string;
  /** The files that the rule is limited to. */
  paths?: string[];
}

export function suggestGuard(text: string, { root, paths = [] }: RuleSetting = {}): GuardDraft | undefined {
  if (text.length > MAX_RULE_LENGTH) return undefined;
  const worded = oneLine(text).replaceAll("’", "'");
  const [folder, rule] = folderNamedIn(worded);
  if (rule.endsWith("?") || (folder && paths.length > 0)) return undefined;
  const globs = folder ? [`${folder}/`] : paths;
  const blank: GuardDraft = { commands: [], paths: [], except: [], reason: clip(worded, 300), action: "refuse" };
  const required = requiredBy(rule, root);
  if (required) return { ...blank, ...required, ...(globs.length > 0 && { when: globs }) };
  if (CONDITION.test(rule.replace(/`[^`]*`/g, "")) || OTHER_SETTING.test(rule)) return undefined;
  const ban = banIn(rule);
  const texts = ban ? undefined : textsBannedBy(rule);
  if (texts) return { ...blank, texts, paths: globs, except: ["*.md"] };
  if (!ban || refusesItsOwnAdvice({ ...blank, ...ban }, rule)) return undefined;
  if (globs.length === 0) return { ...blank, ...ban };
  const folders = globs.map((glob) => /^([^*?{[]+)\/(?:\*\*)?$/.exec(glob)?.[1] ?? "");
  if (folders.includes("") || (ban.paths.length > 0 && ban.commands.length > 0)) return undefined;
  if (ban.commands.length > 0) return { ...blank, ...ban, folders };
  const within = (each: string, path: string): string => (path.startsWith(`${each}/`) ? path : `${each}/**/${path}`);
  return { ...blank, paths: folders.flatMap((each) => ban.paths.map((path) => within(each, path))) };
}

/** "In the web folder, never use npm" is `web` and "never use npm". So is "Never use npm in web/". */
function folderNamedIn(rule: string): [folder: string | undefined, rest: string] {
  const place = "(?:in|inside|under|within) (?:the )?`?([\\w.@/-]+?)(\\/)?`?( (?:folder|directory|dir))?";
  const leading = new RegExp(`^${place}[,:] `, "i").exec(rule);
  const trailing = new RegExp(` ${place}[.!]?$`, "i").exec(rule);
  // In "don't edit files in dist/" the folder is what is banned.
  const found =
    leading ?? (/\b(?:files?|anything|code|writ(?:e|ing))$/i.test(rule.slice(0, trailing?.index)) ? null : trailing);
  const [whole = "", name = "", slash, noun] = found ?? [];
  const isFolder = (slash || noun || name.includes("/") || listed("src lib", name)) && !VAGUE_NAME.test(name);
  return isFolder ? [name, leading ? rule.slice(whole.length) : rule.slice(0, -whole.length)] : [undefined, rule];
}

/** Code that a rule of one sentence keeps out. A plain word such as `any` would also match prose. */
function textsBannedBy(rule: string): string[] | undefined {
  const ban = /^(?:no|(?:never|don'?t|do not) (?:use|add|leave|write|commit|(skip|disable))) (.+?)[.!]?$/i.exec(rule);
  const [, skips, object = ""] = ban ?? [];
  if (skips) return /^(?:an?|any|failing|a failing) tests?$/i.test(object) ? SKIPPED_TESTS.split(" ") : undefined;
  const names = object.replace(/ (?:calls|statements|comments)$/, "").split(/,? (?:or|and) |, /);
  const code = /^(?:`((?=[^`]*[.@(:!-]|as )[^`]{4,})`|(console\.\w+|@ts-\w+|debugger))$/;
  const texts = names.map((name) => code.exec(name)?.slice(1).find(Boolean)?.replace(/\(\)$/, "(") ?? "");
  const isCode = (text: string): boolean => text !== "" && !/^[-.]|[/\\]| -/.test(text) && !pathAt(text);
  return ban && texts.every(isCode) ? texts : undefined;
}

function banIn(rule: string): (Target & Pick<GuardDraft, "except">) | undefined {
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
  return { commands, paths, except };
}

function bannedBy(phrase: string, rule: string): Target {
  const force = /^(?:do(?:ing)? (?:a )?|us(?:e|ing) )?(?:git )?force[- ]?push(?:ing|es)?\b/i.exec(phrase);
  if (force && HARMLESS_END.test(phrase.slice(force[0].length))) {
    const lease = rule.includes("with-lease") ? [] : ["git push --force-with-lease"];
    return { commands: ["git push --force", ...lease], paths: [] };
  }
  const pushes =
    /^(?:directly )?(?:git )?push(?:ing)? (?:(?:code|commits|changes|anything) )?(?:directly |straight )?(?:on)?to /i.exec(
      phrase,
    );
  if (pushes) return { commands: allOf(phrase.slice(pushes[0].length), pushTo), paths: [] };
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

function pushTo(text: string): ParsedPhrase | undefined {
  const [whole, , branch] =
    /^(?:the )?(`?)(?:origin[/ ])?(main|master|trunk|develop)\b\1(?: branch(?:es)?)?/i.exec(text) ?? [];
  return whole && branch ? [`git push * ${branch.toLowerCase()}`, text.slice(whole.length)] : undefined;
}

function pathAt(text: string): ParsedPhrase | undefined {
  const found =
    /^(?:(?:any |the )?(?:files?|anything|code) (?:in|under|inside) )?(?:the |any )?(`?)([\w.*/~@-]*[\w*/])\1( (?:folder|directory|dir)\b| files?\b)?/i.exec(
      text,
    );
  const [whole = "", quote, name = "", noun = ""] = found ?? [];
  const rest = text.slice(whole.length);
  const isFolder = noun !== "" && !noun.includes("file");
  if (VAGUE_NAME.test(name)) return undefined;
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
