import { listOf, oneOf, record, text } from "../../lib/shape.ts";
import { slice } from "../../session/slices.ts";

/** Where a hook cannot speak before a call, a warning waits here for its result: by then the files have changed. */
export const HELD = slice("guards", "session", {
  warnings: listOf(
    record({
      call: text,
      id: text,
      scope: oneOf(["personal", "team", "built-in"]),
      action: oneOf(["warn", "refuse"]),
      lines: listOf(text),
    }),
  ),
});
