import { acknowledge, isLocked } from "../../../features/tools/first-turn-lock.ts";
import { recentSessions } from "../../../session/recent.ts";
import type { Scene } from "../../../session/session.ts";
import { action, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";
import { openScene } from "../scene.ts";

/** The pre-tool hook has already opened the lock of an agent that runs this. From a person, it opens the latest one. */
function openLock(scene: Scene, intent: string): boolean {
  const sessions = recentSessions(scene, 20);
  const heard = sessions.find(({ journal }) => (journal.state.counts["ack-commands"] ?? 0) > 0);
  heard?.journal.append({ k: "count", name: "ack-commands", by: -1 });
  const locked = heard ? undefined : sessions.find((session) => isLocked(session) && !session.journal.state.ended);
  if (locked) acknowledge(locked, intent);
  return (heard ?? locked) !== undefined;
}

export const ack = action({
  description: "Acknowledge the session's briefing, which opens the first-turn lock",
  args: { intent: { type: "positional", required: false, description: "What you are about to do" }, ...JSON_FLAG },
  variadic: true,
  examples: ['tidemark ack "finish the retry logic, then run the tests"'],
  run({ _: words, json }) {
    const intent = words.join(" ");
    const opened = openLock(openScene({ quiet: true }), intent);
    report(json, { acknowledged: true, opened, intent }, () => [
      opened ? "Acknowledged. Writes and commands are open." : "Acknowledged. Nothing was locked.",
    ]);
  },
});
