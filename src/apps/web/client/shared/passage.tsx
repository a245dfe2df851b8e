import { termsOf } from "../../../../knowledge/recall/terms.ts";
import type { Turn } from "../../../../knowledge/recall/turns.ts";

export const KIND_LABELS: Record<Turn["kind"], string> = {
  prompt: "You said",
  answer: "The agent said",
  command: "Ran",
  edit: "Edited",
  read: "Read",
};

/** With the query's words marked. */
export function Passage({ turn: { kind, text }, query = "" }: { turn: Turn; query?: string }) {
  const words = termsOf(query).map((term) => term.text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const parts = words.length > 0 ? text.split(new RegExp(`(${words.join("|")})`, "i")) : [text];
  return (
    <p class={kind === "prompt" || kind === "answer" ? "passage" : "passage mono"}>
      {parts.map((part, index) => (index % 2 === 1 ? <mark>{part}</mark> : part))}
    </p>
  );
}
