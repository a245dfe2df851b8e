import { basename } from "node:path";
import type { Found } from "../../../knowledge/recall/discover.ts";
import { messageOf, UserError } from "../../../lib/errors.ts";
import { clip, plural, shortCount } from "../../../lib/text.ts";
import { analyse, type Calibration } from "../../../ops/calibrate/analyse.ts";
import { MIN_RELEVANT_REPLIES, WANTED_STEPS } from "../../../ops/calibrate/recommend.ts";
import { findTranscripts } from "../../../ops/calibrate/sources.ts";
import { quantile, type Spread } from "../../../ops/calibrate/spread.ts";
import { followTrajectory, type Trajectory } from "../../../ops/calibrate/trajectory.ts";
import type { Runtime } from "../../../session/session.ts";
import { TIERS } from "../../../session/tiers.ts";
import { SCOPES, setConfig } from "../../../workspace/config/edit.ts";
import { THRESHOLD_KEYS } from "../../../workspace/config/keys.ts";
import { action, hostFlag, JSON_FLAG } from "../command.ts";
import { paint, report, table } from "../output.ts";
import { progressBar } from "../progress.ts";
import { openRuntime } from "../runtime.ts";

const SHOWN_SESSIONS = 10;
const SHOWN_COMPACTIONS = 15;
const SPARK_WIDTH = 32;
const SPARKS = "▁▂▃▄▅▆▇█";
const TOO_LITTLE = `fewer than ${MIN_RELEVANT_REPLIES} replies came in a context that was at least half full`;

const percent = (share: number, digits = 0): string => `${(share * 100).toFixed(digits)}%`;
const nameOf = (transcript: string): string => clip(basename(transcript, ".jsonl"), 30);
const spreadCells = ({ count, median, p90, max }: Spread): number[] => [count, median, p90, max];

function section(title: string, heading: string[], rows: (string | number)[][]): string[] {
  const cells = [heading.map((cell) => paint("dim", cell)), ...rows.map((row) => row.map(String))];
  return rows.length === 0 ? [] : ["", paint("bold", title), ...table(cells, "  ")];
}

function sparkline(fills: number[]): string {
  const width = Math.min(SPARK_WIDTH, fills.length);
  const fillAt = (cell: number): number => fills[Math.floor(((cell + 1) * fills.length) / width) - 1] ?? 0;
  return Array.from({ length: width }, (_, cell) => SPARKS[Math.min(7, Math.floor(fillAt(cell) * 8))]).join("");
}

function comparisonLines({ compactions, reported, uncached_share }: Calibration): string[] {
  const gaps = compactions.flatMap(({ tokens, host_tokens }) =>
    host_tokens ? Math.abs(1 - tokens / host_tokens) : [],
  );
  const lines = [
    gaps.length > 0 &&
      `At ${plural(gaps.length, "compaction")}, our last reading was off by a median of ${percent(quantile(gaps, 0.5), 1)}, and ${percent(quantile(gaps, 1), 1)} at worst.`,
    reported.count > 0 &&
      `${reported.equal} of the ${reported.count} figures that hosts reported to the hooks equal a reading of ours.`,
    ...uncached_share.map(
      ({ host, median, count }) =>
        `Uncached input alone would show a median of ${percent(median, 3)} of the context (${host}, ${count} replies).`,
    ),
  ].flatMap((line) => (line ? `  ${line}` : []));
  return lines.length > 0 ? ["", paint("bold", "Against the hosts' own figures"), ...lines] : [];
}

function thresholdLines({ thresholds: { current, recommended }, compactions }: Calibration): string[] {
  if (!recommended) return ["", `No thresholds to recommend: ${TOO_LITTLE}.`];
  const automatic = compactions.filter((each) => each.automatic);
  const given = (steps: number[]): string =>
    steps.length > 0 ? `${quantile(steps, 0.5)} (least ${quantile(steps, 0)})` : "-";
  return section(
    "Thresholds, and the median replies of warning before an automatic compaction",
    ["tier", "wanted", "now", "gave", "recommended", "would have given"],
    recommended.map((threshold, tier) => [
      TIERS[tier + 1] ?? "",
      WANTED_STEPS[tier] ?? "",
      (current[tier] ?? 0).toFixed(2),
      given(automatic.map((each) => each.steps_of_warning[tier] ?? 0)),
      threshold.toFixed(2),
      given(automatic.map((each) => each.steps_if_applied?.[tier] ?? 0)),
    ]),
  );
}

function describe(calibration: Calibration): string[] {
  const { sessions, operations, workflows, compactions } = calibration;
  const replies = sessions.reduce((sum, { fills }) => sum + fills.length, 0);
  return [
    `${plural(sessions.length, "session")}, ${plural(replies, "reply", "replies")}, ${plural(compactions.length, "compaction")}.`,
    ...section(
      "Tokens for one operation",
      ["kind", "count", "median", "p90", "max"],
      operations.map((each) => [each.kind, ...spreadCells(each)]),
    ),
    ...section(
      "Tokens for one reply",
      ["workflow", "sessions", "count", "median", "p90", "max"],
      workflows.map((each) => [each.kind, each.sessions, ...spreadCells(each)]),
    ),
    ...section(
      "Fill over the longest sessions",
      ["session", "workflow", "replies", "peak", "fill"],
      sessions
        .toSorted((a, b) => b.fills.length - a.fills.length)
        .slice(0, SHOWN_SESSIONS)
        .map((each) => [
          nameOf(each.transcript),
          each.workflow,
          each.fills.length,
          shortCount(each.peak_tokens),
          sparkline(each.fills),
        ]),
    ),
    ...section(
      compactions.length > SHOWN_COMPACTIONS ? `The last ${SHOWN_COMPACTIONS} compactions` : "Compactions",
      ["session", "trigger", "our reading", "the host's", "replies at LOW/WARNING/CRITICAL/EMERGENCY or above"],
      compactions
        .slice(-SHOWN_COMPACTIONS)
        .map((each) => [
          nameOf(each.transcript),
          each.automatic ? "auto" : "manual",
          `${each.tokens} (${percent(each.tokens / each.window)})`,
          each.host_tokens ?? "-",
          each.steps_of_warning.join("/"),
        ]),
    ),
    ...comparisonLines(calibration),
    ...thresholdLines(calibration),
  ];
}

function readAll(runtime: Runtime, found: Found[]): Trajectory[] {
  const progress = progressBar("Reading transcripts", found.length);
  const trajectories = found.flatMap(({ host, path }) => {
    try {
      return followTrajectory(runtime.workspace, host, path)();
    } catch (error) {
      runtime.log(messageOf(error));
      return [];
    } finally {
      progress.advance(1);
    }
  });
  progress.finish();
  return trajectories.filter(({ cycles }) => cycles.length > 0);
}

export const calibrate = action({
  description: "Measure how your contexts fill, and recommend thresholds",
  args: {
    path: {
      type: "positional",
      required: false,
      description: "Transcripts or folders of them; all of yours by default",
    },
    host: hostFlag("Only this agent's, or the agent that wrote the given files"),
    apply: { type: "boolean", description: "Store the recommended thresholds" },
    scope: { type: "enum", options: [...SCOPES], default: "user", description: "Where --apply stores them" },
    ...JSON_FLAG,
  },
  variadic: true,
  examples: [
    "tidemark calibrate",
    "tidemark calibrate --host codex-cli --apply",
    "tidemark calibrate exported/ --json",
  ],
  run({ _: paths, host, apply, scope, json }) {
    const runtime = openRuntime({ readOnly: !apply });
    const trajectories = readAll(runtime, findTranscripts(runtime, paths, host));
    if (trajectories.length === 0)
      throw new UserError("found no transcript with token counts. Work with an agent first, or name files or folders.");
    const calibration = analyse(runtime, trajectories);
    const { recommended } = calibration.thresholds;
    if (apply && !recommended)
      throw new UserError(`nothing to apply: ${TOO_LITTLE}. Try again after some long sessions.`);
    const changes = Object.fromEntries(THRESHOLD_KEYS.map((key, tier) => [key, recommended?.[tier]]));
    const applied = apply ? setConfig(runtime.workspace, scope, changes) : null;
    const outcome = applied ? `Stored in ${applied}.` : "Run again with --apply to store them.";
    report(json, { ...calibration, applied }, () => [...describe(calibration), ...(recommended ? ["", outcome] : [])]);
  },
});
