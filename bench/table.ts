import { hostNamed } from "../src/hosts/registry.ts";
import type { Result } from "./measure.ts";

function emptyHooks(results: Result[]): number {
  return results.reduce((sum, { row, ms, floorMs }) => sum + ((row.share ?? 1) * ms) / floorMs, 0);
}

/** A Markdown table in empty hooks, with a line for each label and a column for each agent. Figures over a limit are bold. */
export function tableOf(results: Result[]): { text: string; isOver: boolean } {
  const hosts = [...new Set(results.map(({ row }) => row.host))];
  let isOver = false;
  function figure(value: number, digits: number, limit = Infinity): string {
    isOver ||= value > limit;
    return value > limit ? `**${value.toFixed(digits)}**` : value.toFixed(digits);
  }
  const lines = [...Map.groupBy(results, ({ row }) => row.label)].map(([label, line]) => {
    const cells = hosts.map((host) => {
      const parts = line.filter(({ row }) => row.host === host);
      return parts.length > 0 ? figure(emptyHooks(parts), 2, parts[0]?.row.limit) : "";
    });
    const peak = Math.max(...line.map(({ peakMb }) => peakMb ?? 0));
    return [label, ...cells, peak > 0 ? figure(peak, 0, line[0]?.row.maxMb) : ""];
  });
  const head = ["In empty hooks", ...hosts.map((host) => hostNamed(host).title), "Peak MB"];
  const rule = head.map((_, column) => (column === 0 ? "---" : "--:"));
  return { text: [head, rule, ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n"), isOver };
}
