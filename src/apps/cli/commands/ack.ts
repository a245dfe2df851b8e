import { acknowledge, isLocked, LOCK } from "../../../features/tools/lock-state.ts";
import { recentSessions } from "../../../session/recent.ts";
import type { Runtime } from "../../../session/session.ts";
import { action, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";
import { openRuntime } from "../runtime.ts";

/** The pre-tool hook has already opened the lock of an agent that runs this. From a person, it opens the latest one. */
function openLock(runtime: Runtime, intent: string): boolean {
  const sessions = recentSessions(runtime, 20);
  const served = sessions.find(({ journal }) => journal.get(LOCK).ackCommands > 0);
  served?.journal.add(LOCK, { ackCommands: -1 });
  const locked = served ? undefined : sessions.find((session) => isLocked(session) && !session.journal.state.ended);
  if (locked) acknowledge(locked, intent);
  return (served ?? locked) !== undefined;
}

export const ack = action({
  description: "Acknowledge the session's briefing, which opens the first-turn lock",
  args: { intent: { type: "positional", required: false, description: "What you are about to do" }, ...JSON_FLAG },
  variadic: true,
  examples: ['tidemark ack "finish the retry logic, then run the tests"'],
  run({ _: words, json }) {
    const intent = words.join(" ");
    const opened = openLock(openRuntime({ quiet: true }), intent);
    report(json, { acknowledged: true, opened, intent }, () => [
      opened ? "Acknowledged. Writes and commands are open." : "Acknowledged. Nothing was locked.",
    ]);
  },
});
