import { sessionTurns, type Turn } from "../../knowledge/recall/turns.ts";
import type { Runtime, Session } from "../../session/session.ts";
import { loadSnapshot } from "../../session/snapshot/store.ts";

/** With recall off, only the text of the latest requests is known. */
export type RequestView = Pick<Turn, "text"> & Partial<Pick<Turn, "passage" | "time">>;

/** What the user asked, oldest first. Of a long message, its first passage. */
export function requestsOf(runtime: Runtime, session: Session): RequestView[] {
  if (!runtime.workspace.config["recall.enabled"]) return loadSnapshot(session).prompts.map((text) => ({ text }));
  const { turns } = sessionTurns(runtime, { host: session.host.name, session: session.id });
  const goesOn = (turn: Turn, before?: Turn): boolean => before?.kind === "prompt" && before.time === turn.time;
  return turns.filter((turn, index) => turn.kind === "prompt" && !goesOn(turn, turns[index - 1]));
}
