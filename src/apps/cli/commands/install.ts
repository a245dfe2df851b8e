import { INSTALLERS, installerFor } from "../../../hosts/installers.ts";
import { DEFAULT_HOST } from "../../../hosts/registry.ts";
import {
  INSTALL_SCOPES,
  type Installer,
  type InstallPlace,
  type InstallScope,
  type WiredHook,
} from "../../../hosts/shared/installer.ts";
import { isWritable } from "../../../lib/edit-file.ts";
import { UserError } from "../../../lib/errors.ts";
import { statOf } from "../../../lib/files.ts";
import { plural } from "../../../lib/text.ts";
import type { Env } from "../../../model/event.ts";
import { wiredHooks } from "../../../model/hooks.ts";
import { ownBinaries, placeBinaries, wiringFor } from "../../../ops/install/binaries.ts";
import { applyPlan, type Change, planInstall, planUninstall } from "../../../ops/install/changes.ts";
import { type CommandOffer, offerCommand } from "../../../ops/install/command.ts";
import { tryHooks } from "../../../ops/install/trial.ts";
import { redactStoredAgain } from "../../../session/redact-again.ts";
import { setConfig } from "../../../workspace/config/edit.ts";
import type { Config, ConfigKey } from "../../../workspace/config/keys.ts";
import { isUnused, QUIET_NOTE } from "../../../workspace/first-install.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import { action, hostFlag, JSON_FLAG } from "../command.ts";
import { paint, report, table } from "../output.ts";
import { findProgram } from "../programs.ts";
import { openRuntime } from "../runtime.ts";

const SCOPE = { type: "enum", options: [...INSTALL_SCOPES] as InstallScope[] } as const;
const DRY_RUN = { "dry-run": { type: "boolean", description: "Say what would change, and change nothing" } } as const;

const PARTS: [what: string, when: string, key: ConfigKey, whenQuiet?: string][] = [
  ["<project-context>", "session start", "project_context.enabled"],
  ["<quality-framework>", "session start", "quality.enabled"],
  ["<memories>", "session and subagent start", "memory.enabled"],
  ["<rules>", "a prompt or file that a rule bears on", "rules.enabled"],
  ["<possible-rule>", "a prompt that may state a rule", "memory.notice"],
  ["<known-fix>", "a failure that was fixed before", "fixes.enabled"],
  ["<last-session>", "a new session", "last_session.enabled"],
  ["<first-turn>", "the first prompt", "first_turn.enabled"],
  ["<quality-reinforcement>", "every prompt", "reinforcement.enabled", "every prompt, if your team wrote markers"],
  ["<context-monitor>", "every prompt, and when the tier rises", "context_monitor.enabled", "from WARNING on"],
  ["<resumption-context>, <compaction-alert>", "after a compaction", "resumption.enabled"],
  ["<governance>", "an edit of rule files", "governance.enabled"],
  ["<workflow-stale>", "an edit of ORCHESTRATION.yaml", "workflow.enabled"],
];

export function isPresent({ program, configDir }: Installer, env: Env): boolean {
  return statOf(configDir(env)) !== undefined || findProgram(program, env) !== undefined;
}

function placeOf({ root, env }: Workspace, scope: InstallScope): InstallPlace {
  return { scope, root, env };
}

interface Described {
  path: string;
  action: string;
  backup: string | null;
  /** With the action `manual`: tidemark's part of a read-only file. */
  text?: string;
}

function describeChanges(changes: Change[]): Described[] {
  return changes.map(({ file: { path, text: before }, text, backup, byHand }) => {
    if (byHand !== undefined) return { path, action: "manual", backup: null, text: byHand };
    const action = text === undefined ? "remove" : before === undefined ? "create" : "change";
    return { path, action, backup: backup ?? null };
  });
}

function changeLines(changes: Described[], dryRun: boolean | undefined, byHand: string): string[] {
  return changes.flatMap(({ path, action, backup, text }) =>
    text === undefined
      ? `  ${dryRun ? `would ${action}` : `${action}d`} ${path}${backup ? ` (backup: ${backup})` : ""}`
      : [`  ${paint("yellow", `${path} is read-only.`)} ${byHand}`, text.trimEnd()],
  );
}

const isManual = ({ action }: Described): boolean => action === "manual";

/** Someone who has used tidemark, or whose shared settings are wired already, keeps the profile that they have. */
function isFirstInstall({ home, origins, unsure }: Workspace, wired: WiredHook[]): boolean {
  return (
    isUnused(home) &&
    wired.length === 0 &&
    origins.profile?.layer !== "user" &&
    !unsure &&
    isWritable(home.path("config"))
  );
}

function commandLines({ link, line }: CommandOffer): string[] {
  if (link) return ["", `Linked ${link}.`];
  return line ? ["", 'For "tidemark" to work in new terminals, run:', line] : [];
}

function injectionLines(config: Config): string[] {
  const isQuiet = config.profile === "quiet";
  return [
    paint("bold", "What the agent will be told"),
    ...table(
      PARTS.map(([what, when, key, whenQuiet = when]) => [
        what,
        isQuiet ? whenQuiet : when,
        paint("dim", config[key] ? key : `${key} (off)`),
      ]),
      "  ",
    ),
    "Turn a part off with: tidemark config set KEY false",
    "Turn it all off with TIDEMARK_DISABLE=1, for one repository with: tidemark config set enabled false --scope root",
    ...(isQuiet ? [QUIET_NOTE] : []),
  ];
}

export const installHooks = action({
  description: "Install the binaries and wire them into your agents",
  args: {
    cli: hostFlag("Only this agent, not every one that is found"),
    scope: { ...SCOPE, default: "user", description: "Your own settings, or this project's uncommitted ones" },
    statusline: { type: "boolean", description: "Also show the fill in the status line, beside any that you have" },
    "allow-tools": { type: "boolean", description: "Let the agent call tidemark's MCP tools without asking" },
    ...DRY_RUN,
    ...JSON_FLAG,
  },
  examples: ["tidemark install-hooks", "tidemark install-hooks --cli claude-code --scope project --dry-run"],
  run({ cli, scope, json, statusline, "dry-run": dryRun, "allow-tools": allowTools }) {
    const { workspace } = openRuntime();
    const place = placeOf(workspace, scope);
    const found = cli ? [installerFor(cli)] : INSTALLERS.filter((installer) => isPresent(installer, workspace.env));
    const binaries = ownBinaries();
    const bin = workspace.home.path("bin");
    const mcpHooks = workspace.config["install.mcp_hooks"];
    const plans = (found.length > 0 ? found : [installerFor(DEFAULT_HOST)]).map((installer) => {
      const wiring = { ...wiringFor(bin, installer.host.name, [...binaries.keys()]), allowTools, statusline, mcpHooks };
      const plan = (): Change[] => planInstall(installer, place, wiring);
      return { installer, wiring, plan, planned: plan(), before: installer.wired(place) };
    });
    const isFirst = isFirstInstall(
      workspace,
      plans.flatMap(({ before }) => before),
    );
    if (!dryRun) {
      if (isFirst) setConfig(workspace, "user", { profile: "quiet" });
      placeBinaries(binaries, workspace.home.dir);
      if (!isFirst) redactStoredAgain(workspace, Infinity);
    }

    const agents = plans.map(({ installer, wiring, plan, planned, before }) => {
      const changes = describeChanges(dryRun ? planned : applyPlan(workspace.home, place, plan));
      const hooks = installer.wired(place);
      const missing = wiredHooks(installer.host.events).filter((hook) => !hooks.some((wired) => wired.hook === hook));
      if (!dryRun && missing.length > 0 && !changes.some(isManual))
        throw new UserError(`${installer.host.title}: ${missing.join(", ")} did not read back. Run the command again.`);
      const { name, title } = installer.host;
      const notes = [...installer.notes(place, wiring, before), ...(installer.cautions?.(place) ?? [])];
      return { host: name, title, changes, hooks, notes };
    });
    const config = { ...workspace.config, ...(isFirst ? { profile: "quiet" as const } : {}) };
    const offer = dryRun ? {} : offerCommand(bin, workspace.env);
    const result = { dry_run: dryRun ?? false, bin, binaries: [...binaries.keys()], agents };
    report(json, { ...result, profile: config.profile, path_command: offer.line ?? null }, () => [
      `${dryRun ? "Would install" : "Installed"} ${plural(binaries.size, "binary", "binaries")} in ${bin}.`,
      ...agents.flatMap(({ title, changes, hooks, notes }) => [
        "",
        paint("bold", title),
        ...(changes.length > 0
          ? changeLines(changes, dryRun, "Add this where you keep its source:")
          : ["  already up to date"]),
        ...(dryRun || hooks.length === 0
          ? []
          : [
              "  read back:",
              ...table(
                hooks.map(({ event, program }) => [event, program]),
                "    ",
              ),
            ]),
        ...notes.map((note) => `  ${paint("yellow", "note:")} ${note}`),
      ]),
      "",
      ...injectionLines(config),
      ...commandLines(offer),
    ]);
    return !dryRun && agents.some(({ changes }) => changes.some(isManual)) ? 1 : 0;
  },
});

export const uninstallHooks = action({
  description: "Take tidemark out of your agents' settings",
  args: {
    cli: hostFlag("Only this agent"),
    scope: { ...SCOPE, default: "user", description: "Your own settings, or this project's" },
    ...DRY_RUN,
    ...JSON_FLAG,
  },
  examples: ["tidemark uninstall-hooks", "tidemark uninstall-hooks --cli codex-cli --scope project"],
  run({ cli, scope, json, "dry-run": dryRun }) {
    const { workspace } = openRuntime();
    const place = placeOf(workspace, scope);
    const plan = (): Change[] =>
      (cli ? [installerFor(cli)] : INSTALLERS).flatMap((installer) =>
        planUninstall(installer, place, wiringFor(workspace.home.path("bin"), installer.host.name, [])),
      );
    const changes = describeChanges(dryRun ? plan() : applyPlan(workspace.home, place, plan));
    report(json, { dry_run: dryRun ?? false, changes }, () =>
      changes.length === 0
        ? [`Nothing of tidemark's is in the ${scope} settings.`]
        : [
            ...changeLines(changes, dryRun, "Take these entries out where you keep its source:"),
            `Your memories and the binaries stay in ${workspace.home.dir}; delete it to remove them too.`,
          ],
    );
    return !dryRun && changes.some(isManual) ? 1 : 0;
  },
});

export const testHooks = action({
  description: "Run each installed hook once, and show its result and time",
  args: { cli: hostFlag("Only this agent"), scope: { ...SCOPE, description: "Only these settings" }, ...JSON_FLAG },
  examples: ["tidemark test-hooks"],
  run({ cli, scope, json }) {
    const { workspace } = openRuntime();
    const trials = (cli ? [installerFor(cli)] : INSTALLERS).flatMap((installer) => {
      const hooks = (scope ? [scope] : INSTALL_SCOPES).flatMap((each) => installer.wired(placeOf(workspace, each)));
      return tryHooks(installer, hooks, workspace.env).map((trial) => ({ host: installer.host.name, ...trial }));
    });
    if (trials.length === 0)
      throw new UserError(
        'no hooks are in any settings (those of the plugin are not tried). Run "tidemark install-hooks".',
      );
    report(json, trials, () =>
      table(
        trials.map(({ ok, host, event, ms, result }) => [
          ok ? paint("green", "ok") : paint("red", "FAILED"),
          host,
          event,
          `${ms} ms`,
          result,
        ]),
      ),
    );
    return trials.every(({ ok }) => ok) ? 0 : 1;
  },
});
