import { type Ledger, owedBefore } from "../../../knowledge/guards/checks.ts";
import { decide } from "../../../knowledge/guards/decide.ts";
import {
  type Guard,
  type GuardDraft,
  type GuardScope,
  guardsFile,
  PATTERN_KEYS,
  patternsFrom,
} from "../../../knowledge/guards/guard.ts";
import { screen } from "../../../knowledge/guards/lookup.ts";
import { describeGuard } from "../../../knowledge/guards/offer.ts";
import { reachOf } from "../../../knowledge/guards/reach.ts";
import {
  addGuard,
  guardProblems,
  type ListedGuard,
  listedBuiltIn,
  listGuards,
  removeGuard,
} from "../../../knowledge/guards/store.ts";
import { UserError } from "../../../lib/errors.ts";
import { excerpt } from "../../../lib/excerpt.ts";
import type { ToolCall } from "../../../model/tool.ts";
import { type Call, readCall } from "../../../shell/call.ts";
import { onDisk } from "../../../shell/on-disk.ts";
import { userHome } from "../../../workspace/home.ts";
import { identifyProject, rememberProject } from "../../../workspace/project-identity.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import { action, group, JSON_FLAG } from "../command.ts";
import { paint, report, table, warn } from "../output.ts";
import { printable } from "../printable.ts";
import { openRuntime } from "../runtime.ts";

const SCOPE_FLAG = {
  scope: {
    type: "enum",
    options: ["user", "project", "root"] as string[],
    description: "user: your own file; project or root: the repository's, for the team to commit",
  },
} as const;

function scopeFrom(flag: string | undefined): GuardScope | undefined {
  return flag === undefined ? undefined : flag === "user" ? "personal" : "team";
}

function shown(text: string, max: number): string {
  return printable(excerpt(text, max));
}

const add = action({
  description: "Refuse a command, a write or added text, or require a check",
  args: {
    command: { type: "string", valueHint: "PREFIX", description: "A program and its first arguments" },
    path: { type: "string", valueHint: "GLOB", description: "Files that must not be written, as in .gitignore" },
    text: {
      type: "string",
      valueHint: "TEXT",
      description: "Text that edits must not add, to any file or to --path; * is a wildcard",
    },
    folder: { type: "string", valueHint: "DIR", description: "With --command: only in this folder" },
    require: { type: "string", valueHint: "COMMAND", description: "A check that must have passed since the last edit" },
    before: {
      type: "string",
      valueHint: "finish|PREFIX",
      description: "When it is due: at the end of a turn, or before a command",
    },
    when: { type: "string", valueHint: "GLOB", description: "With --require: only edits to these files count" },
    reason: { type: "string", required: true, valueHint: "TEXT", description: "What the agent should do instead" },
    except: { type: "string", valueHint: "PATTERN", description: "A prefix or glob that passes all the same" },
    warn: { type: "boolean", description: "Let the call through, with the reason as a note" },
    here: { type: "boolean", description: "A personal guard for this project alone" },
    id: { type: "string", valueHint: "NAME", description: "Its name; made from the pattern by default" },
    ...SCOPE_FLAG,
    ...JSON_FLAG,
  },
  examples: [
    'tidemark guard add --command "npm install" --reason "Use pnpm add." --here',
    'tidemark guard add --path "src/generated/**" --reason "Edit the schema and run make gen." --scope project',
    'tidemark guard add --text "console.log" --path "src/**" --reason "Use the logger."',
    'tidemark guard add --require "npm test" --before finish --when "src/**" --reason "Keep the tests green."',
  ],
  repeatable: Object.values(PATTERN_KEYS),
  run(args, valuesOf) {
    const { workspace } = openRuntime();
    const scope = scopeFrom(args.scope) ?? "personal";
    if (args.here && scope === "team") throw new UserError("a team guard holds only here already. Leave out --here.");
    const draft: GuardDraft = {
      ...patternsFrom(valuesOf),
      reason: args.reason,
      action: args.warn ? "warn" : "refuse",
    };
    const project = args.here ? identifyProject(workspace) : undefined;
    if (project) rememberProject(workspace.home, project);
    const added = addGuard(workspace, draft, { scope, project: project?.key, id: args.id });
    const file = guardsFile(workspace, scope);
    report(args.json, { ...added, file }, () => [`Guard ${added.id} will ${describeGuard(added)}. It is in ${file}.`]);
  },
});

function row(guard: ListedGuard): string[] {
  const { id, scope, project, enabled, refusals, warnings, reason } = guard;
  const does = scope === "built-in" ? "refuse approving memories and removing guards" : describeGuard(guard);
  return [
    shown(id, 60),
    project === undefined ? scope : `${scope}, in ${shown(project, 40)}`,
    String(guard.action === "warn" ? warnings : refusals),
    `${enabled ? "" : "(off) "}${shown(does, 70)}`,
    scope === "built-in" ? "" : paint("dim", shown(reason, 60)),
  ];
}

const list = action({
  description: "List the guards, and how often each has fired",
  args: { all: { type: "boolean", description: "Include the built-in guard in the JSON" }, ...JSON_FLAG },
  examples: ["tidemark guard list"],
  run({ all, json }) {
    const { workspace } = openRuntime();
    const problems = guardProblems(workspace);
    for (const problem of problems) warn(shown(problem, 500));
    const own = listGuards(workspace);
    const every = [...own, listedBuiltIn(workspace)];
    const heading = ["ID", "SCOPE", "FIRED", "DOES", "REASON"].map((title) => paint("bold", title));
    report(json, all ? every : own, () => table([heading, ...every.map(row)]));
    return problems.length > 0 ? 1 : 0;
  },
});

const remove = action({
  description: "Remove a guard",
  args: { id: { type: "positional", required: true, description: "As in the list" }, ...SCOPE_FLAG, ...JSON_FLAG },
  examples: ["tidemark guard remove npm-install"],
  run({ id, scope, json }) {
    const removed = removeGuard(openRuntime().workspace, id, scopeFrom(scope));
    report(json, removed, () => [`Removed guard ${id}.`]);
  },
});

/** The checks that the call would have to wait for, had the agent just edited a file. */
function owedAfterEdit(workspace: Workspace, guards: Guard[], call: Call): { id: string; check: string }[] {
  const ledger: Ledger = { get: () => ({ file: "a file", editedAt: 1, result: "none", ranAt: 0 }), set() {} };
  const { rootOf } = reachOf(workspace);
  return guards.flatMap((guard) => {
    const owed = owedBefore({ guard, ledger, rootOf: (folder) => rootOf(guard, folder), deadline: Infinity }, call);
    return owed ? { id: guard.id, check: owed.check } : [];
  });
}

const test = action({
  description: "Explain what the guards make of a command or a write, without running or counting it",
  args: {
    line: { type: "positional", required: false, description: "A command line, in quotes" },
    command: { type: "string", valueHint: "LINE", description: "The same, as an option" },
    path: { type: "string", valueHint: "FILE", description: "Test a write to this file instead" },
    text: { type: "string", valueHint: "TEXT", description: "With --path: what the write adds" },
    ...JSON_FLAG,
  },
  variadic: true,
  examples: ['tidemark guard test "cd web && npm i left-pad"', "tidemark guard test --path src/generated/api.ts"],
  async run({ _: words, command, path, text, json }) {
    const line = command ?? words.join(" ");
    if ((line === "") === (path === undefined)) throw new UserError("give either a command line or --path FILE.");
    if (text !== undefined && path === undefined) throw new UserError("--text goes with --path FILE.");
    const tool: ToolCall =
      path === undefined
        ? { kind: "shell", command: line }
        : { kind: "write", paths: [path], edits: text === undefined ? [] : [{ path, text, replaces: "" }] };
    const { workspace } = openRuntime();
    const screened = screen(workspace, tool, process.cwd());
    const { hits, refusal, requirements, problems, unchecked } = decide(workspace, screened, Date.now() + 10_000);
    const call = screened?.call ?? onDisk(readCall(tool, process.cwd(), userHome(workspace.env)));
    for (const problem of [...problems, ...(unchecked ? [unchecked] : [])]) warn(shown(problem, 500));
    const requires = owedAfterEdit(workspace, requirements, call);
    const runs = call.commands.flatMap(({ program, args }) => (program ? [program, ...args].join(" ") : []));
    const writes = call.writes.map((write) => write.path);
    const decision = refusal ? "refuse" : hits.length > 0 ? "warn" : "pass";
    const matches = hits.map(({ guard, pattern, subject }) => ({ ...guard, pattern, subject }));
    report(json, { decision, matches, requires, runs, writes }, () => [
      refusal
        ? paint("red", "Refused.")
        : hits[0]
          ? paint("yellow", "Passes, with a warning.")
          : requires[0]
            ? "Passes, unless a check is owed."
            : "Passes: no guard matches.",
      ...requires.map(({ id, check }) => shown(`Guard ${id}: after an edit, \`${check}\` has to pass first.`, 1000)),
      ...matches.map(({ id, scope, pattern, subject, reason }) =>
        shown(`Guard ${id} (${scope}): \`${pattern}\` matches \`${subject}\`. ${reason}`, 1000),
      ),
      ...table(
        [...runs.map((text) => ["runs", shown(text, 200)]), ...writes.map((text) => ["writes", shown(text, 200)])],
        "  ",
      ),
    ]);
  },
});

export const guard = group("Enforce rules at the tool call", { add, list, remove, test });
