import { basename, dirname, join, resolve } from "node:path";
import { qualityLine } from "../../../features/continuity/briefing/workflow.ts";
import { UserError } from "../../../lib/errors.ts";
import { canonicalPath, pathWithin, statOf } from "../../../lib/files.ts";
import { LEVELS, type Level } from "../../../model/criticality.ts";
import { recentSessions } from "../../../session/recent.ts";
import type { Runtime } from "../../../session/session.ts";
import { type ActiveWorkflow, searchWorkflow } from "../../../workflow/active.ts";
import { checkWorkflow } from "../../../workflow/check.ts";
import { createFile } from "../../../workflow/create.ts";
import { locateWorkflows, rememberWorkflow } from "../../../workflow/locate.ts";
import { readWorkflow } from "../../../workflow/read.ts";
import { workflowTemplate } from "../../../workflow/templates.ts";
import { isWorkflowFile, resumptionStamp, WORKFLOW_FILE } from "../../../workflow/workflow.ts";
import { action, group, JSON_FLAG } from "../command.ts";
import { paint, print, report, table, warn } from "../output.ts";
import { printable } from "../printable.ts";
import { openRuntime } from "../runtime.ts";

/** A folder stands for the workflow file in it. */
function fileFrom(argument: string): string {
  const path = resolve(argument);
  return statOf(path)?.isDirectory() || argument.endsWith("/") ? join(path, WORKFLOW_FILE) : path;
}

/** The one in this folder, else the active one, else the newest. */
async function defaultFile(runtime: Runtime): Promise<string> {
  const { workspace } = runtime;
  const here = resolve(WORKFLOW_FILE);
  if (dirname(here) !== workspace.root && statOf(here)) return here;
  const mark = recentSessions(runtime, 1)[0]?.journal.state.workflow;
  const followed = mark?.touched ? await searchWorkflow(workspace, mark.path) : undefined;
  const { active } = followed?.active ? followed : await searchWorkflow(workspace);
  const path = active?.path ?? locateWorkflows(workspace)[0]?.path;
  if (path) return path;
  const place = workspace.projectDir ?? workspace.root;
  throw new UserError(`no ${WORKFLOW_FILE} in ${place}. Name the file, or write one with "tidemark workflow init".`);
}

function describe(workflow: ActiveWorkflow): string[] {
  const listed = (title: string, texts: string[]): (string | null)[][] =>
    texts.map((text, index) => [index === 0 ? title : "", text]);
  const rows = [
    ["File", workflow.file],
    ["Workflow", [workflow.id, workflow.name].filter(Boolean).join(": ")],
    ["Status", workflow.finished ? `${workflow.status} (finished, so not resumed)` : workflow.status],
    ["Criticality", workflow.criticality],
    ["Resumption", workflow.shape],
    ["Updated", resumptionStamp(workflow)],
    ["Phase", [workflow.phase, workflow.phase_name].filter(Boolean).join(", ")],
    ["State", workflow.current_state],
    ["Next step", workflow.next_step],
    ["Gates", qualityLine(workflow)],
    ["Open defects", workflow.unresolved_defects.join(", ")],
    ...listed(
      "Decisions",
      workflow.decisions.map(({ decision }) => decision),
    ),
    ...listed(
      "Agents",
      workflow.agent_summaries.map(({ agent, summary }) => (agent ? `${agent}: ${summary}` : summary)),
    ),
    ...listed(
      "Read",
      workflow.files_to_read.map(({ path }) => path),
    ),
  ];
  return table(rows.flatMap(([title, text]) => (text ? [[paint("dim", title ?? ""), printable(text)]] : [])));
}

const show = action({
  description: "Show what tidemark reads from a workflow",
  args: { file: { type: "positional", required: false, description: "The active workflow by default" }, ...JSON_FLAG },
  examples: ["tidemark workflow show", "tidemark workflow show plans/ORCHESTRATION.yaml --json"],
  async run({ file, json }) {
    const runtime = openRuntime();
    const path = file === undefined ? await defaultFile(runtime) : fileFrom(file);
    const workflow = { path, file: pathWithin(runtime.workspace.root, path) ?? path, ...readWorkflow(path) };
    report(json, workflow, () => describe(workflow));
  },
});

const init = action({
  description: `Write a new ${WORKFLOW_FILE}, with a version 2.0 resumption section`,
  args: {
    file: { type: "positional", required: false, description: "A file or a folder; the project's top by default" },
    id: { type: "string", valueHint: "NAME", description: "The workflow's id; its folder and today's date by default" },
    criticality: { type: "enum", options: [...LEVELS], description: "How hard the work is to undo" },
    print: { type: "boolean", description: "Print it instead" },
    ...JSON_FLAG,
  },
  examples: ["tidemark workflow init", "tidemark workflow init orchestration/billing/ --criticality C3"],
  run(args) {
    const { workspace } = openRuntime();
    const given = fileFrom(args.file ?? workspace.projectDir ?? workspace.root);
    const path = /\.ya?ml$/i.test(given) ? given : join(given, WORKFLOW_FILE);
    const time = `${new Date().toISOString().slice(0, 19)}Z`;
    const id = args.id ?? `${basename(dirname(path))}-${time.slice(0, 10).replaceAll("-", "")}`;
    const file = pathWithin(workspace.root, path) ?? path;
    const text = workflowTemplate({ id, file, time, criticality: args.criticality as Level | undefined });
    if (args.print) return print(text.trimEnd());
    if (!createFile(path, text))
      throw new UserError(`${path}: exists already. Name another place. Nothing was changed.`);
    if (isWorkflowFile(path)) rememberWorkflow(workspace, canonicalPath(path));
    else warn(`the hooks follow only files named ${WORKFLOW_FILE}.`);
    report(args.json, { id, path }, () => [`Wrote ${path}.`]);
  },
});

const check = action({
  description: "Validate workflows; exits 1 if one could not be resumed",
  args: {
    file: { type: "positional", required: false, description: "One or more; the active workflow by default" },
    strict: { type: "boolean", description: "Fail on warnings too" },
    ...JSON_FLAG,
  },
  variadic: true,
  examples: ["tidemark workflow check", "tidemark workflow check --strict orchestration/*/"],
  async run({ _: files, strict, json }) {
    const runtime = openRuntime();
    const paths = files.length > 0 ? files.map(fileFrom) : [await defaultFile(runtime)];
    const verdicts = paths.map((path) => checkWorkflow(path, runtime.workspace.root));
    const errors = verdicts.flatMap((verdict) => verdict.errors);
    const warnings = verdicts.flatMap((verdict) => verdict.warnings);
    const ok = errors.length === 0 && !(strict && warnings.length > 0);
    if (json || ok) report(json, { ok, files: paths, errors, warnings }, () => paths.map((path) => `${path}: valid.`));
    if (json) return ok ? 0 : 1;
    for (const warning of warnings) warn(printable(warning));
    if (!ok)
      throw new UserError(errors.map(printable).join("\ntidemark: ") || "there are warnings, and --strict was given.");
    return 0;
  },
});

export const workflow = group("Show, create and validate ORCHESTRATION.yaml", { show, init, check });
