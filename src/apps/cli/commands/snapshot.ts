import { snapshotLines } from "../../../ops/views/snapshot.ts";
import { loadSnapshot } from "../../../session/snapshot/store.ts";
import { action, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";
import { chooseSession, openRuntime, SESSION_FLAGS } from "../runtime.ts";

export const snapshot = action({
  description: "Show what tidemark knows of a session: goal, constraints, files, todos and failures",
  args: { ...SESSION_FLAGS, ...JSON_FLAG },
  examples: ["tidemark snapshot", "tidemark snapshot --transcript session.jsonl --json"],
  run(args) {
    const session = chooseSession(openRuntime({ readOnly: true }), args);
    const state = loadSnapshot(session);
    report(args.json, state, () => snapshotLines(state, session.workspace.root));
  },
});
