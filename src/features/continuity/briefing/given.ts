import { flag } from "../../../lib/shape.ts";
import { slice } from "../../../session/slices.ts";

/** Whether the session was told of earlier work at its start. */
export const BRIEFING = slice("briefing", "session", { given: flag });
