import { spawnSync } from "node:child_process";
import { handoverBlock } from "../../../features/continuity/resumption.ts";
import { installerFor } from "../../../hosts/installers.ts";
import { messageOf, UserError } from "../../../lib/errors.ts";
import { renderBlock } from "../../../model/blocks/render.ts";
import {
  describePast,
  type EarlierWork,
  findEarlierWork,
  isPassing,
  latestWork,
  type PastSession,
} from "../../../session/earlier.ts";
import { announceHandoff } from "../../../session/handoff.ts";
import type { Runtime } from "../../../session/session.ts";
import { unhookedSessions } from "../../../session/unhooked.ts";
import { action, hostFlag, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";
import { startWords } from "../programs.ts";
import { chooseSession, openRuntime, SESSION_FLAGS } from "../runtime.ts";

const latestOf = ({ busy, last }: EarlierWork): PastSession | undefined => busy[0] ?? last;

/** The latest work may be in an agent that has no hooks, or from before they were installed. */
function latestOfAll(runtime: Runtime): PastSession | undefined {
  const hooked = latestOf(findEarlierWork(runtime));
  const isReal = hooked !== undefined && !isPassing(hooked);
  const since = isReal ? Date.now() - hooked.age : 0;
  const unhooked = latestOf(latestWork(runtime, unhookedSessions(runtime, { since })));
  return unhooked && !isPassing(unhooked) ? unhooked : (hooked ?? unhooked);
}

export const resume = action({
  description: "Print the last session's briefing for pasting anywhere, or start an agent with it",
  args: { ...SESSION_FLAGS, cli: hostFlag("Start this agent with the briefing"), ...JSON_FLAG },
  examples: ["tidemark resume", "tidemark resume --cli codex-cli"],
  async run(args) {
    const runtime = openRuntime();
    const isChosen = args.session || args.transcript || args.host;
    const past = (isChosen ? undefined : latestOfAll(runtime)) ?? describePast(chooseSession(runtime, args));
    const briefing = renderBlock(await handoverBlock(past))?.text ?? "";
    if (!args.cli)
      return report(args.json, { session: past.session.id, host: past.session.host.name, briefing }, () => [briefing]);

    const { host, program, launchArgs } = installerFor(args.cli);
    const [file, ...first] = startWords(program, runtime.workspace.env);
    const withdraw = announceHandoff(past.session, host.name);
    // The terminal signals the agent too. We stay to withdraw the handoff, or the next session would go unbriefed.
    for (const signal of ["SIGINT", "SIGHUP"]) process.on(signal, () => {});
    const run = spawnSync(file, [...first, ...launchArgs(`${briefing}\n\nCarry on with this work.`)], {
      stdio: "inherit",
    });
    withdraw();
    if (run.error) throw new UserError(`cannot start ${program} (${messageOf(run.error)}). Check that it is on PATH.`);
    return run.status ?? 1;
  },
});
