import { HOOK_NAMES } from "../../../model/hooks.ts";
import { runNamedHook } from "../../../runner/main.ts";
import { action, hostFlag } from "../command.ts";

export const hook = action({
  description: "Run one hook on the agent's payload on stdin, as its own binary would",
  args: {
    name: { type: "positional", description: HOOK_NAMES.join(", ") },
    host: hostFlag("The agent that is calling"),
  },
  examples: [`echo '{"session_id": "s1", "cwd": "."}' | tidemark hook prompt`],
  run: ({ name, host }) => runNamedHook(name, host ? ["--host", host] : []),
});
