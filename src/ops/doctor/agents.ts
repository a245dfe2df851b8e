/** Whether an agent is wired to binaries that work, lets the hooks run, and has in fact run them. */

import { spawnSync } from "node:child_process";
import { basename } from "node:path";
import { HOOK_TIMEOUT, INSTALL_SCOPES, type Installer, type WiredHook } from "../../hosts/shared/installer.ts";
import { listDir, pathWithin, statOf } from "../../lib/files.ts";
import { ago, MINUTE, plural } from "../../lib/text.ts";
import { VERSION } from "../../lib/version.ts";
import { wiredHooks } from "../../model/hooks.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { error, fromProblem, ok, type Verdict, warning } from "./finding.ts";

/** A long command or a long answer leaves this much time between a hook and the transcript's last line. */
const QUIET_MS = 30 * MINUTE;

function versionFault(program: string, { env }: Workspace): string | undefined {
  if (!statOf(program)) return "missing";
  const run = spawnSync(program, ["--version"], { encoding: "utf8", input: "", timeout: HOOK_TIMEOUT * 1000, env });
  if (run.error || run.status !== 0) return "not runnable";
  return run.stdout.trim() === VERSION ? undefined : `version ${run.stdout.trim().slice(0, 20)}, not ${VERSION}`;
}

function checkBinaries(programs: string[], workspace: Workspace, reinstall: string): Verdict[] {
  const faults = Map.groupBy(new Set(programs), (program) => versionFault(program, workspace));
  return [...faults].map(([fault, [first, ...others]]) =>
    fault === undefined
      ? ok(`${plural(others.length + 1, "binary", "binaries")} at version ${VERSION}.`)
      : error(`${[first, ...others.map((program) => basename(program))].join(", ")}: ${fault}.`, reinstall),
  );
}

function checkActivity(
  { host }: Installer,
  hooks: WiredHook[],
  { home, env }: Workspace,
  everywhere: boolean,
): Verdict {
  const latest = (times: (number | undefined)[]): number => times.reduce((a: number, b) => Math.max(a, b ?? 0), 0);
  // An MCP client's notes make a journal too, with no hook involved.
  const journals = listDir(home.path("sessions")).filter(
    ({ name }) => name.startsWith(`${host.name}_`) && name.endsWith(".journal.jsonl") && !name.includes("_mcp-"),
  );
  const fired = latest(journals.map(({ name }) => statOf(home.path("sessions", name))?.mtimeMs));
  // Hooks of one project are rightly silent while the agent works in another.
  const worked = everywhere ? latest(host.transcript.list(env).map(({ modified }) => modified)) : 0;
  const wiredAt = latest(hooks.map(({ file }) => statOf(file)?.mtimeMs));
  const last = fired === 0 ? "no hook has fired" : `a hook last fired ${ago(Date.now() - fired)}`;
  if (worked > wiredAt && worked - fired > QUIET_MS)
    return warning(
      `${host.title} was at work ${ago(Date.now() - worked)}, but ${last}.`,
      'Restart its open sessions. If that does not help, run "tidemark test-hooks".',
    );
  return fired === 0
    ? warning("No hook has fired yet.", `Start a new ${host.title} session and send a prompt.`)
    : ok(`A hook last fired ${ago(Date.now() - fired)}.`);
}

/** Empty for an agent that is not wired at all. */
export function checkAgent(installer: Installer, workspace: Workspace): Verdict[] {
  const { root, env, home } = workspace;
  const scopes = INSTALL_SCOPES.map((scope) => ({
    place: { scope, root, env },
    hooks: installer.wired({ scope, root, env }),
  }))
    // In the home folder both scopes may be one file.
    .filter(({ hooks }, index, all) => hooks.length > 0 && (index === 0 || hooks[0]?.file !== all[0]?.hooks[0]?.file));
  const [first] = scopes;
  if (!first) return [];
  const verdicts = scopes.flatMap(({ place, hooks }) => {
    const reinstall = `Run "tidemark install-hooks --cli ${installer.host.name} --scope ${place.scope}".`;
    const missing = wiredHooks(installer.host.events).filter((hook) => !hooks.some((wired) => wired.hook === hook));
    const programs = hooks.map(({ program }) => program);
    // A cloned repository's settings may name any program, so only our own are run.
    const foreign = programs.find((program) => place.scope === "project" && !pathWithin(home.path("bin"), program));
    return [
      missing.length > 0
        ? error(`${hooks[0]?.file} lacks these hooks: ${missing.join(", ")}.`, reinstall)
        : ok(`Wired in ${hooks[0]?.file}.`),
      ...(foreign
        ? [warning(`${foreign} is not among the installed binaries, and was not run.`, reinstall)]
        : checkBinaries(programs, workspace, reinstall)),
      ...(installer.problems?.(place) ?? []).map((problem) => fromProblem("error", problem, reinstall)),
    ];
  });
  const twice = warning(
    "Wired in both your own and this project's settings, so each hook may run twice.",
    `Run "tidemark uninstall-hooks --cli ${installer.host.name} --scope project".`,
  );
  const activity = checkActivity(installer, first.hooks, workspace, first.place.scope === "user");
  const cautions = (installer.cautions?.(first.place) ?? []).map((each) => fromProblem("warning", each, ""));
  return [...verdicts, ...cautions, ...(scopes.length > 1 ? [twice] : []), activity];
}
