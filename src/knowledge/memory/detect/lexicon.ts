// Word lists, written for `anyOf`. They describe the language of rules in general, never one repository.

/** Where people keep rules for an agent. */
export const RULEBOOK = String.raw`(?:claude|agents?|gemini|qwen|copilot-instructions|contributing|conventions)[. ]md, skill\.md,
  [\w-]{1,60}\.mdc, \.?cursorrules,
  (?<!(?:lint|firewall|validation|rewrite|css|business|routing|branch|alert) )rules?(?! engine),
  (?:your|to|a) memory(?! leak), guidelines, style guide, (?:agents?|your|project|copilot)[- ](?:instructions|file|notes),
  standing \w+`;

export const RECORD_VERB = `add, adding, make, create, write, update, put, save, extend, note, record, document,
  improve, store, append, amend, edit, mention, have, codify, capture, bake`;

/** What people call the thing that they work on. */
export const PROJECT_NOUN = `repo, repository, project, codebase, code base, monorepo, app, team, org, crate, site,
  firmware, workspace`;

/** Says outright that what follows outlasts the session. */
export const STANDING = `from now(?: on)?, from (?:here|today) (?:on(?: out)?|out|onwards?), from next time, (?:going|moving) forward(?! with), in (?:the )?future,
  for (?:the )?future(?: reference| sessions)?, for (?:later sessions|future agents), (?:for )?(?:the )?next (?:times?|session), henceforth,
  as a (?:general )?(?:rule|principle|policy), (?:general|new|golden|hard|ground|house|standing) rule, general note, rule of thumb,
  as always, lesson learned`;

export const TOLD = String.raw`i(?:'ve| have| had)? (?:already |just |keep )?(?:told|telling|reminded) you(?! to$),
  (?:have|need) to (?:tell|remind) you, didn't i (?:tell you|say),
  (?:like|as) i (?:said|told you|mentioned)(?: before| earlier)?,
  i (?:already )?said(?= (?:to|not|never|no|don't|always)\b), how many times, for the (?:last|\w+th) time,
  i(?:'ve| have)? (?:\w+ly |already )?asked you(?= not| never| before| \w+ times), as i keep saying, i(?:'ve| have)? said (?:it |this )?before`;

/** Verbs that tell the agent how to work. */
export const WORK_VERB = `use, prefer, avoid, stop, quit, keep, follow, stick, run, write, put, ask, commit, push,
  name, prefix, treat, be, talk, answer, reply, respond, check, verify, test, pin, format, sign, squash, rebase,
  branch, favou?r, work, read, pass, place, store, split, include, make sure, ensure, leave, tell, apply, do,
  refrain, stay, standardi[sz]e, reuse, default to`;

export const GIT = String.raw`git, commit\w*, push\w*, force-push\w*, branch\w*, rebas\w+, merg\w+, squash\w*,
  amend\w*, prs?, pull requests?, main, master, worktrees?, workspaces?, stash\w*, co-author\w*, changesets?,
  releas\w+, deploy\w*, ci, pre-commit, production, prod`;

export const TOOL = String.raw`p?npm, p?npx, yarn, bunx?, deno, node, uvx?, pipx?, poetry, conda, venv, virtualenv,
  python3?, cargo, makefile, gradlew?, maven, mvn, mise, nix, brew, docker, podman, kubectl, terraform, gh, jq, rg,
  ripgrep, grep, sed, awk, cat, curl, sudo, rm, bash, zsh, powershell, tmux, jest, vitest, pytest, mocha, playwright,
  cypress, eslint, biome, prettier, ruff, black, mypy, tsc, gofmt, clippy, tailwind, shadcn, zod, lodash, axios,
  prisma, drizzle, mcps?, subagents?, dependenc\w+, deps, librar\w+, package manager, dev server, lockfile,
  migrations?, tooling, make [a-z]+(?=\x60), composer, bundler, dotnet, rubocop, rspec, phpunit, junit, helm, aws,
  gcloud, xcode\w*, pydantic, alembic, redux, jquery, webpack, vite, turbo, task runner, devcontainer, terminal, shell,
  wsl, staging, jira, github, gitlab`;

export const CHECK = String.raw`tests?, testing, tdd, lint\w*, typecheck\w*, type check\w*, formatter, mock\w*,
  coverage, fixtures?, build, verify`;

export const STYLE = String.raw`comments, docstrings?, jsdoc, emojis?, em[- ]?dash\w*, tabs, spaces, indent\w*,
  semicolons?, quotes, naming, \w+[-_ ]?case(?<=(?:camel|snake|kebab|pascal|lower|upper|sentence|title)[-_ ]?case),
  imports, exports, types, typing, type hints, interfaces, enums, classes, functions, variables?, constants, ternar\w+,
  hard-?cod\w+, magic \w+, fallbacks, workarounds?, hacks?, backwards?[- ]compat\w+, dry, duplicat\w+, abbreviations?,
  spelling, english, german, french, spanish, chinese, japanese, inheritance, composition, globals?, singletons?,
  abstractions?, over-?engineer\w*, readab\w+, refactor\w*, conventional, errors, exceptions, logging, logger,
  ^(?:always|never) log, prefix, tickets?, console\.log, secrets, credentials, passwords, unsafe, eval, any(?=$|[,;]| in | types?\b), var,
  ts-ignore, commit messages?, codebase, our code, business logic, style, format, patterns?, idiomatic,
  dead code, (?:new|all|clean|the|your) code, casts?, casting, decorators, annotations, helpers, utils, todos, names,
  assertions?, root causes?, type ignores, catch, panic\w*, deprecated, legacy, terminology, schemas`;

export const LAYOUT = `files, folders?, director(?:y|ies), dir, modules?, root, generated, vendor(?:ed)?, dist, node_modules, docs,
  documentation, changelog, specs, plans, scripts, components, packages`;

export const CONDUCT = String.raw`ask(?:ing)?(?: me)?, asked, tell you, I say, talk, permission, approval,
  confirmation, yourself, myself, assum\w+, guess\w*(?<!i guess), concise, terse, brief, verbose, summaries,
  apologi\w+, answers?, repl(?:y|ies), responses, decisions, by hand, manually,
  preamble, flattery, reasoning, jargon, attribution, without (?:telling|checking), your (?:job|changes|work)`;

export const INTERFACE = String.raw`buttons?, pages?, screens?, modal, dialog, sidebar, header, footer, icons?, logos?,
  colou?rs?, font, border, background, layout, hover, click\w*, scroll\w*, dropdown, menu, tab, cards?, rows?,
  columns?, tooltip, banner, images?, ui, view, panel, visible, show\w*, display\w*, render\w*, animation, section,
  label, slides?, table, form, mobile, left, right, top, bottom, \d+px`;

export const RUNTIME = String.raw`users?, customers?, returns?, requests?, response, endpoint, flag, option, field,
  param\w*, values?, cache\w*, output, prints?, sends?, loads?, saves?, fetch\w*, exit, retry, timeout, token, ids?,
  list, events?, callback, handler, the app, the cli, the command, the hook, the script, the function, results?, empty,
  null, nil, default, feature, data, state, sync\w*`;

export const FOR_NOW = String.raw`yet, for now, right now, now(?! on), today, tonight, tomorrow, this time, this once,
  at the moment, for the moment, temporar(?:il)?y, later(?! sessions), anymore, no longer,
  (?:for|in|on) this (?:one|pr|task|branch|change|commit|case|test|session|issue|step), phase, option \w, step \d,
  so far, currently`;

export const LANGUAGES = String.raw`python, typescript, javascript, golang, go, rust, java, kotlin, swift, ruby, php,
  c\+\+, c#, scala, elixir, dart, haskell, lua, zig, ts, js`;
