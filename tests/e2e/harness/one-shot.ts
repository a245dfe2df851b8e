import type { Agent, Context } from "./driver.ts";
import { type Command, type HostProcess, startPiped } from "./process.ts";

/** A host as a script runs it: one process, with the prompt on its command line. */
export function oneShot(context: Context, commandFor: (prompt: string) => Command): Agent {
  let host: HostProcess | undefined;
  return {
    async prompt(text) {
      const started = startPiped(context, commandFor(text));
      host = started;
      started.endInput();
      await started.ended();
    },
    compact: () => Promise.reject(new Error("a scripted run cannot compact")),
    quit: async () => {},
    until: async (what, condition) => host?.until(what, condition),
    sessionId: () => "",
    transcriptPath: () => undefined,
  };
}
