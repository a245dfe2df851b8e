import { join } from "node:path";
import { syntheticSession } from "../../src/hosts/claude-code/synthetic.ts";

/** A made-up Claude Code session in a sandbox, with its hooks one call away. The default model has a 200k window. */
export function claudeSession(box, id = "s1", options = {}) {
  const transcript = join(box.home, ".claude", "projects", "project", `${id}.jsonl`);
  const session = syntheticSession({ id, cwd: box.cwd, transcript, ...options });
  const fire = (hook, fields, runOptions) => box.hook(hook, session.payload(hook, fields), runOptions);
  return {
    ...session,
    fire,
    start: (source = "startup") => fire("session-start", { source }),
    /** The prompt hook runs before the prompt reaches the transcript. */
    submit(text) {
      const result = fire("prompt", { prompt: text });
      session.prompt(text);
      return result;
    },
    /** A tool call whose reply filled the context to `tokens`. */
    workAt: (tokens, fields) => fire("post-tool", { ...session.shell("true", { tokens }), ...fields }),
    /** A whole compaction, in the host's order. Returns the start hook's result. */
    compaction(trigger = "auto") {
      fire("pre-compact", { trigger });
      const result = fire("session-start", { source: "compact" });
      session.compact(trigger);
      return result;
    },
    end: () => fire("session-end", { reason: "other" }),
  };
}
