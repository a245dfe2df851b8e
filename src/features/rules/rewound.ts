/** A rewind takes the rules that were told in those turns out of the agent's view. They are then due again. */
import { type Occasion, readTellings, recordTelling } from "../../knowledge/rules/told.ts";
import { liveTurnsOf } from "../../session/snapshot/store.ts";
import { isUndone } from "../../session/undone.ts";
import type { Feature } from "../feature.ts";
import { listenerOf, RULES } from "./telling.ts";

/** With these a rule is told for the first time, and within a turn. */
const IN_A_TURN: Occasion[] = ["prompt", "file", "action", "pinned", "new"];

export const rewoundRules: Feature = {
  name: "rewound-rules",
  run(context) {
    const listener = listenerOf(context);
    const tellings = readTellings(context, listener).flatMap(({ t, rules }) =>
      rules.map(([digest, occasion]) => [digest, { t, occasion }] as const),
    );
    const latest = [...new Map(tellings)].filter(([, { occasion }]) => IN_A_TURN.includes(occasion));
    const turns = latest.length > 0 ? liveTurnsOf(context) : [];
    if (turns.length === 0) return undefined;
    // On some agents a rewind only cuts the transcript short, so the fall of the fill is all that tells of it.
    const timeline = { rewound: true, turns };
    const prompts = context.journal.records("prompt").map(({ t }) => t);
    const gone = latest.filter(([, { t = Infinity }]) => {
      const next = prompts.findIndex((time) => time > t);
      // The agent may note a prompt's time before or after our hook does, so the turn is looked for halfway to the next.
      return next > 0 && isUndone(timeline, prompts[next - 1] ?? 0, (t + (prompts[next] ?? 0)) / 2);
    });
    if (gone.length === 0) return undefined;
    recordTelling(context, listener, { tag: "undone", rules: gone.map(([digest]) => [digest, "undone"]) });
    context.journal.add(RULES, { rewinds: 1 });
    context.journal.set(RULES, { owed: true, spentCues: [] });
    return undefined;
  },
};
