import { spawnSync } from "node:child_process";
import { handoverBlock } from "../../../features/continuity/resumption.ts";
import { installerFor } from "../../../hosts/installers.ts";
import { messageOf, UserError } from "../../../lib/errors.ts";
import { renderBlock } from "../../../model/blocks/render.ts";
import { describePast, findEarlierWork } from "../../../session/earlier.ts";
import { announceHandoff } from "../../../session/handoff.ts";
import { action, hostFlag, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";
import { startWords } from "../programs.ts";
import { chooseSession, openRuntime, SESSION_FLAGS } from "../runtime.ts";

export const resume = action({
  description: "Print the last session's briefing for pasting anywhere, or start an agent with it",
  args: { ...SESSION_FLAGS, cli: hostFlag("Start this agent with the briefing"), ...JSON_FLAG },
  examples: ["tidemark resume", "tidemark resume --cli codex-cli"],
  async run(args) {
    const runtime = openRuntime();
    const { busy, last } =
      args.session || args.transcript || args.host ? { busy: [], last: undefined } : findEarlierWork(runtime);
    const past = busy[0] ?? last ?? describePast(chooseSession(runtime, args));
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
