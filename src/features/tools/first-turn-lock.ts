import { delimiter, dirname, join } from "node:path";
import { statOf } from "../../lib/files.ts";
import { asString } from "../../lib/json.ts";
import { lines } from "../../model/blocks/block.ts";
import { isAck, readCall } from "../../shell/call.ts";
import { singleQuoted } from "../../shell/parse.ts";
import { isReadOnly } from "../../shell/read-only.ts";
import { userHome } from "../../workspace/home.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Feature, HookContext, Outcome } from "../feature.ts";
import { acknowledge, LOCK, MAX_LOCK_REFUSALS } from "./lock-state.ts";

/** The CLI as the agent's shell can start it, on PATH or not. */
function cliCommand({ env, home }: Workspace): string {
  const name = process.platform === "win32" ? "tidemark.exe" : "tidemark";
  const holdsIt = (folder: string): boolean => folder !== "" && statOf(join(folder, name))?.isFile() === true;
  const folder = [dirname(process.execPath), home.path("bin")].find(holdsIt);
  if (!folder || (env.PATH ?? "").split(delimiter).some(holdsIt)) return "tidemark";
  const path = join(folder, name);
  return /^[\w/.:@+-]+$/.test(path) ? path : singleQuoted(path);
}

/** While the lock is closed, refuses writes and commands until the agent has acknowledged its briefing. */
export const firstTurnLock: Feature<"pre-tool"> = { name: "first-turn-lock", run: judgeLockedCall };

function judgeLockedCall(context: HookContext<"pre-tool">): Outcome | undefined {
  const { event, journal, workspace } = context;
  const { tool } = event;
  if (tool.kind === "own" && tool.name === "acknowledge_context")
    return { notice: acknowledge(context, asString(tool.input.intent) ?? "") };
  if (tool.kind !== "shell" && tool.kind !== "write") return undefined;
  const call = readCall(tool, event.cwd, userHome(workspace.env));
  if (tool.kind === "shell" && isReadOnly(call)) {
    const ack = call.commands.find(isAck);
    if (!ack) return undefined;
    // The command knows no session when it runs, and must not open the lock of another one.
    journal.add(LOCK, { ackCommands: 1 });
    return { notice: acknowledge(context, ack.args.slice(1).join(" ")) };
  }
  // A refusal that cannot be counted would never lead to the release.
  if (!journal.add(LOCK, { refusals: 1 }) && !workspace.home.readOnly) return undefined;
  const released = journal.get(LOCK).refusals >= MAX_LOCK_REFUSALS;
  const section = lines(
    "Refused: first acknowledge your briefing by stating what you intend to do, then try again.",
    `Call the acknowledge_context tool, or run this on its own: ${cliCommand(workspace)} ack "your intent"`,
    "Reading is open meanwhile.",
  );
  return {
    refusal: { tag: "guard", budget: 120, reason: "the first-turn lock", sections: [section] },
    notice: released ? `the first-turn lock is released after ${MAX_LOCK_REFUSALS} refusals.` : undefined,
  };
}
