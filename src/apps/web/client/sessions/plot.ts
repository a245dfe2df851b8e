/** A session's fill over time, on its tiers' bands, with its checkpoints and compactions. */
import uPlot from "uplot";
import { MINUTE, shortCount } from "../../../../lib/text.ts";
import type { Point } from "../../../../ops/views/fill-points.ts";
import type { SessionView } from "../../../../ops/views/sessions.ts";

const HEIGHT = 200;
const FONT = "11px system-ui, sans-serif";
const BANDS = ["low", "warning", "critical", "emergency"];
/** A night's pause would otherwise leave the work itself a sliver. */
const LONGEST_PAUSE_MS = 5 * MINUTE;
const SHORTEST_STEP_MS = 1000;

const colour = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const clock = (time: number): string => new Date(time).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });

function placesOf(points: Point[]): number[] {
  let place = 0;
  return points.map(({ time }, index) => {
    const gap = time - (points[index - 1]?.time ?? time);
    if (index > 0) place += Math.min(LONGEST_PAUSE_MS, Math.max(SHORTEST_STEP_MS, gap));
    return place;
  });
}

function drawBands(plot: uPlot, thresholds: number[]): void {
  const { ctx, bbox } = plot;
  ctx.save();
  for (const [index, name] of BANDS.entries()) {
    const bottom = Math.round(plot.valToPos(thresholds[index] ?? 1, "y", true));
    const top = Math.round(plot.valToPos(thresholds[index + 1] ?? 1, "y", true));
    ctx.fillStyle = colour(`band-${name}`);
    ctx.fillRect(bbox.left, top, bbox.width, bottom - top);
    if (plot.width < 480 || bottom - top < 9 * devicePixelRatio) continue;
    ctx.font = `${10 * devicePixelRatio}px system-ui, sans-serif`;
    ctx.fillStyle = colour("muted");
    ctx.textAlign = "left";
    ctx.textBaseline = "middle";
    ctx.fillText(name, bbox.left + bbox.width + 8 * devicePixelRatio, (top + bottom) / 2);
  }
  ctx.restore();
}

function drawCompactions(plot: uPlot, places: number[]): void {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.strokeStyle = colour("muted");
  ctx.lineWidth = devicePixelRatio;
  ctx.setLineDash([3 * devicePixelRatio, 4 * devicePixelRatio]);
  ctx.beginPath();
  for (const place of places) {
    const x = Math.round(plot.valToPos(place, "x", true)) + 0.5;
    ctx.moveTo(x, bbox.top);
    ctx.lineTo(x, bbox.top + bbox.height);
  }
  ctx.stroke();
  ctx.restore();
}

/** One line for each cycle: between a compaction and the next reply the fill is unknown. */
function linesOf(points: Point[]): (number | null)[][] {
  const starts = [0, ...points.flatMap(({ compacted }, index) => (compacted ? index + 1 : []))];
  return starts.map((start, cycle) =>
    points.map(({ fill }, index) => (index >= start && index < (starts[cycle + 1] ?? Infinity) ? fill : null)),
  );
}

export function drawPlot(
  holder: HTMLElement,
  { points, reading, checkpoints }: SessionView,
  on: { hover(text: string): void; checkpoint(checkpoint: SessionView["checkpoints"][number]): void },
): uPlot {
  const places = placesOf(points);
  const lines = linesOf(points);
  const compactions = places.filter((_, index) => points[index]?.compacted);
  const end = Math.max(places.at(-1) ?? 0, SHORTEST_STEP_MS) * 1.01;
  const timeAt = (place: number): number => {
    const index = Math.max(
      0,
      places.findLastIndex((each) => each <= place),
    );
    return (points[index]?.time ?? 0) + place - (places[index] ?? 0);
  };
  const axis = { stroke: colour("muted"), font: FONT, ticks: { show: false } };
  const line = { stroke: colour("accent"), fill: colour("water"), width: 2 };
  const width = holder.clientWidth;

  function hover({ cursor: { idx } }: uPlot): void {
    const point = points[idx ?? -1];
    on.hover(
      point ? `${clock(point.time)} · ${shortCount(point.tokens)} tokens · ${Math.round(point.fill * 100)}%` : "",
    );
  }

  /** The list under the plot offers the same checkpoints to the keyboard. */
  function markCheckpoints(plot: uPlot): void {
    for (const checkpoint of checkpoints) {
      const { id, point } = checkpoint;
      const mark = document.createElement("span");
      Object.assign(mark, { className: "mark", title: id, onclick: () => on.checkpoint(checkpoint) });
      mark.style.left = `${(100 * (places[point] ?? 0)) / end}%`;
      mark.style.bottom = `${100 * (points[point]?.fill ?? 0)}%`;
      plot.over.append(mark);
    }
  }

  const options: uPlot.Options = {
    width,
    height: HEIGHT,
    padding: [8, width < 480 ? 8 : 66, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: { x: { time: false, range: [0, end] }, y: { range: [0, 1] } },
    axes: [
      {
        ...axis,
        size: 28,
        gap: 10,
        grid: { show: false },
        space: 110,
        incrs: [1, 2, 5, 10, 15, 30, 60, 120, 240, 480, 1440, 10_080].map((minutes) => minutes * MINUTE),
        values: (_plot, splits) => splits.map((place) => clock(timeAt(place))),
      },
      {
        ...axis,
        size: 42,
        grid: { stroke: colour("line"), width: 1 },
        splits: () => [0, 0.5, 1],
        values: (_plot, splits) => splits.map((share) => `${share * 100}%`),
      },
    ],
    series: [{}, ...lines.map(() => ({ ...line, points: { show: points.length < 3 } }))],
    hooks: {
      drawClear: [(plot) => drawBands(plot, reading.thresholds)],
      draw: [(plot) => drawCompactions(plot, compactions)],
      setCursor: [hover],
      ready: [markCheckpoints],
    },
  };
  return new uPlot(options, [places, ...lines], holder);
}
