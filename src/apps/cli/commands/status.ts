import { describeFill } from "../../../features/monitor/context-monitor.ts";
import type { Reading } from "../../../session/fill.ts";
import { fullReading } from "../../../session/full-reading.ts";
import { criticalityOf } from "../../../session/level.ts";
import { loadSnapshot } from "../../../session/snapshot/store.ts";
import { TIERS } from "../../../session/tiers.ts";
import { action, JSON_FLAG } from "../command.ts";
import { report, table } from "../output.ts";
import { chooseSession, openRuntime, SESSION_FLAGS } from "../runtime.ts";

const WINDOW_SOURCES: Record<Reading["source"], string> = {
  config: "from your config",
  host: "as the agent reported it",
  model: "from the table of models",
  assumed: "assumed",
};

export const status = action({
  description: "Show how full a session's context is",
  args: { ...SESSION_FLAGS, ...JSON_FLAG },
  examples: ["tidemark status", "tidemark status --transcript session.jsonl --json"],
  run(args) {
    const session = chooseSession(openRuntime({ readOnly: true }), args);
    const reading = fullReading(session);
    const { tokens, window, compactsAt, fill, tier, model, source, thresholds } = reading;
    const { cycle, checkpoint } = session.journal.state;
    const compactions = Math.max(cycle, loadSnapshot(session).compactions);
    const { level } = criticalityOf(session);
    const data = {
      ...{ tokens, window, compacts_at: compactsAt, fill, tier, model, compactions },
      window_source: source,
      thresholds: Object.fromEntries(thresholds.map((threshold, index) => [TIERS[index + 1], threshold])),
      criticality: level,
      host: session.host.name,
      session: session.id || null,
      checkpoint: checkpoint?.id ?? null,
    };
    report(args.json, data, () => [
      describeFill(reading),
      ...table(
        [
          ["Session", `${session.id || session.transcript} (${session.host.title})`],
          ["Model", model ?? "unknown"],
          ["Window", `${window} tokens, ${WINDOW_SOURCES[source]}`],
          [
            "Tiers",
            `${thresholds.map((at, index) => `${TIERS[index + 1]} ${Math.round(at * 100)}%`).join(", ")} (${level})`,
          ],
          ["Compactions", String(compactions)],
          ["Checkpoint", checkpoint?.id ?? "none yet"],
        ],
        "  ",
      ),
    ]);
  },
});
