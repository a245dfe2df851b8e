import { plural } from "../../../lib/text.ts";
import { openStage, type Stage } from "../../../ops/demo/stage.ts";
import { type Step, tour } from "../../../ops/demo/tour.ts";
import { action, JSON_FLAG } from "../command.ts";
import { paint, report } from "../output.ts";
import { DASHBOARD_FLAGS, runDashboard } from "./ui.ts";

const INDENT = "    ";

function stepLines(
  { title, typed, command, hook, blocks = [], featured, notice, output }: Step,
  number: number,
  full?: boolean,
): string[] {
  const shown = blocks.filter(({ tag }) => full || tag === featured);
  const others = blocks.filter((block) => !shown.includes(block));
  const aside = [
    hook && `from the ${hook} hook`,
    others.length > 0 &&
      `which also sent ${others.map(({ tag, tokens }) => `<${tag}> (${plural(tokens, "token")})`).join(", ")}`,
  ].filter(Boolean);
  const body = [
    ...(typed ? [`${paint("green", "you:")} ${typed}`] : []),
    ...(command ? [`${paint("green", "$")} ${command}`] : []),
    ...(output?.trimEnd().split("\n") ?? []),
    ...shown.flatMap(({ text }) => text.split("\n").map((line) => `${paint("cyan", "│")} ${line}`)),
    ...(notice ? [`${paint("yellow", "you see:")} ${notice}`] : []),
    ...(aside.length > 0 ? [paint("dim", aside.join(", "))] : []),
  ];
  return [
    "",
    paint("bold", `${number}.`.padEnd(INDENT.length) + title),
    ...body.map((line) => (INDENT + line).trimEnd()),
  ];
}

function play(stage: Stage, { json, full }: { json?: boolean; full?: boolean }): void {
  const steps = [...tour(stage)];
  report(json, steps, () => [
    "A made-up session, played through the real hooks in a temporary folder.",
    `Lines marked ${paint("cyan", "│")} are what the agent is told.`,
    ...steps.flatMap((step, index) => stepLines(step, index + 1, full)),
    "",
    "None of your settings were touched.",
    `  ${paint("cyan", "tidemark install-hooks")}  wires this into your agents`,
    `  ${paint("cyan", "tidemark demo --ui")}      opens the dashboard on demo data`,
  ]);
}

export const demo = action({
  description: "Play a made-up session through the real hooks, in a temporary folder",
  args: {
    full: { type: "boolean", description: "Print every block that the agent is told" },
    ui: { type: "boolean", description: "Open the dashboard on a made-up week of work instead" },
    ...DASHBOARD_FLAGS,
    ...JSON_FLAG,
  },
  examples: ["tidemark demo", "tidemark demo --ui"],
  async run(args) {
    const stage = openStage();
    // With a listener, an interrupt waits for the synchronous work, and the folder is still removed.
    process.on("SIGINT", () => undefined);
    try {
      if (!args.ui) return play(stage, args);
      const { playWeek } = await import("../../../ops/demo/week.ts");
      const stop = playWeek(stage);
      await runDashboard(() => stage.runtime, args).finally(stop);
    } finally {
      stage.remove();
    }
  },
});
