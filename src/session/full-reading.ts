import { measureFill, type Reading, readTail } from "./fill.ts";
import type { Session } from "./session.ts";
import { loadSnapshot } from "./snapshot/store.ts";

/** A reading that also uses what only the whole transcript shows. */
export function fullReading(session: Session): Reading {
  const { model, model_window, peak_tokens } = loadSnapshot(session);
  return measureFill(session, readTail(session), {
    model: model ?? undefined,
    size: model_window ?? undefined,
    peak: peak_tokens,
  });
}
