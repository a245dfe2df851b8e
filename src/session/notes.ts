import { type Infer, oneOf, record, text } from "../lib/shape.ts";

/** What the agent records with `session_note`. */
export const NOTE = record({ type: oneOf(["decision", "blocker", "next"]), text });
export type NoteType = Infer<typeof NOTE>["type"];
