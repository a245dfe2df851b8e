import type { ReviewItem } from "../../../../knowledge/rules/review.ts";
import { Note } from "../shared/parts.tsx";
import { scopeName } from "./wording.ts";

/** All that says the opposite of a rule. */
export function Conflicts({ item: { conflicts, contradicts } }: { item: ReviewItem }) {
  return (
    <>
      {conflicts.map((other) => (
        <Note
          key={other.id}
          kind="conflict"
          lead={`Contradicts a ${other.status === "approved" ? "memory" : "proposal"}`}
        >
          {other.text} <span class="muted">({scopeName(other)})</span>
        </Note>
      ))}
      {contradicts && (
        <Note kind="conflict" lead="Contradicts an agent's instructions">
          {contradicts.text}{" "}
          <span class="muted">
            ({contradicts.path}, line {contradicts.line})
          </span>
        </Note>
      )}
    </>
  );
}
