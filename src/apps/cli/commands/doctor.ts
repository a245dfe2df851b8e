import { INSTALLERS } from "../../../hosts/installers.ts";
import { plural } from "../../../lib/text.ts";
import { checkAgent } from "../../../ops/doctor/agents.ts";
import { attempting, error, type Finding, ok, type Verdict, warning } from "../../../ops/doctor/finding.ts";
import { checkMachine, observeMachine } from "../../../ops/doctor/machine.ts";
import { checkRules } from "../../../ops/doctor/rules.ts";
import { checkConfig, checkLog, checkStorage } from "../../../ops/doctor/state.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import { action, JSON_FLAG } from "../command.ts";
import { paint, report } from "../output.ts";
import { printable } from "../printable.ts";
import { openRuntime } from "../runtime.ts";
import { isPresent } from "./install.ts";

const COLOURS = { ok: "green", warning: "yellow", error: "red" } as const;
const STATUS_WIDTH = "warning".length;

async function examine(workspace: Workspace): Promise<Finding[]> {
  const about = (subject: string, verdicts: Verdict[]): Finding[] => verdicts.map((each) => ({ subject, ...each }));
  const agents = INSTALLERS.map((installer) => {
    const verdicts = attempting(() => checkAgent(installer, workspace));
    const pluginOnly = verdicts.length === 0 && installer.hasPlugin?.({ scope: "user", ...workspace });
    return { installer, verdicts: pluginOnly ? [ok("Wired through the plugin.")] : verdicts };
  });
  const noneWired = agents.every(({ verdicts }) => verdicts.length === 0);
  return [
    ...about("Agents", noneWired ? [error("No agent is wired.", 'Run "tidemark install-hooks".')] : []),
    ...agents.flatMap(({ installer, verdicts }) => {
      const unwired = warning(
        "Found on this machine, but not wired.",
        `Run "tidemark install-hooks --cli ${installer.host.name}".`,
      );
      return about(
        installer.host.title,
        verdicts.length === 0 && isPresent(installer, workspace.env) ? [unwired] : verdicts,
      );
    }),
    ...about(
      "Config",
      attempting(() => checkConfig(workspace)),
    ),
    ...about("Rules", await checkRules(workspace)),
    ...about(
      "Storage",
      attempting(() => checkStorage(workspace)),
    ),
    ...about(
      "Machine",
      attempting(() => checkMachine(observeMachine(workspace.home.dir), workspace.home.dir, workspace.env)),
    ),
    ...about(
      "Hook errors",
      attempting(() => checkLog(workspace)),
    ),
  ];
}

function findingLines({ status, message, remedy }: Finding): string[] {
  return [
    `  ${paint(COLOURS[status], status.padEnd(STATUS_WIDTH))}  ${printable(message)}`,
    ...(remedy ? [`  ${" ".repeat(STATUS_WIDTH)}  → ${printable(remedy)}`] : []),
  ];
}

export const doctor = action({
  description: "Check the wiring, binaries, config and databases, and whether hooks fire",
  args: JSON_FLAG,
  examples: ["tidemark doctor", "tidemark doctor --json"],
  async run({ json }) {
    const findings = await examine(openRuntime({ readOnly: true, quiet: true }).workspace);
    const count = (status: Finding["status"]): number => findings.filter((each) => each.status === status).length;
    report(json, { ok: count("error") === 0, findings }, () => [
      ...[...Map.groupBy(findings, ({ subject }) => subject)].flatMap(([subject, group]) => [
        paint("bold", subject),
        ...group.flatMap(findingLines),
      ]),
      "",
      count("ok") === findings.length
        ? "All is well."
        : `${plural(count("error"), "error")}, ${plural(count("warning"), "warning")}.`,
    ]);
    return count("error") > 0 ? 1 : 0;
  },
});
