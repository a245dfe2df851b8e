import { explainRules, type RuleVerdict } from "../../../features/rules/verdicts.ts";
import { DEFAULT_HOST, hostNamed } from "../../../hosts/registry.ts";
import { ago, plural, shortCount } from "../../../lib/text.ts";
import type { HookEvent } from "../../../model/event.ts";
import { runEvent } from "../../../runner/pipelines.ts";
import { withEarlyStart } from "../../../runner/traits.ts";
import { type DeliveredBlock, type Delivery, readDeliveries } from "../../../session/deliveries.ts";
import { fullReading } from "../../../session/full-reading.ts";
import { recentSessions } from "../../../session/recent.ts";
import { openSession, type Session } from "../../../session/session.ts";
import { action, JSON_FLAG } from "../command.ts";
import { paint, report, table } from "../output.ts";
import { printable } from "../printable.ts";
import { chooseSession, openRuntime, SESSION_FLAGS } from "../runtime.ts";

const OCCASIONS = {
  prompt: "At the next prompt",
  compaction: "After a compaction",
  start: "At the start of a new session",
};
type Occasion = keyof typeof OCCASIONS;

/** Stands in for an id where there is none yet. Nothing is stored under it. */
const UNBORN = "explain";

/** For each reason. */
const LISTED_RULES = 20;

/** Runs the hooks' own code on an event that has not happened. */
async function preview(session: Session, occasion: Occasion, text = ""): Promise<DeliveredBlock[]> {
  const { host, workspace, id, transcript } = session;
  const current = { sessionId: id || UNBORN, cwd: workspace.root, transcriptPath: transcript };
  const fresh = { sessionId: UNBORN, cwd: workspace.root };
  const events: Record<Occasion, HookEvent> = {
    prompt: { ...current, kind: "prompt", text, automatic: false },
    compaction: { ...current, kind: "session-start", source: "compact" },
    start: { ...fresh, kind: "session-start", source: "startup" },
  };
  const agent = occasion === "prompt" ? host : withEarlyStart(host);
  return (await runEvent({ host: agent, event: events[occasion], env: workspace.env, readOnly: true })).blocks;
}

/** What a compaction took out of the context no longer counts against it. */
function shareOf(session: Session): {
  total: number;
  in_context: number;
  context: number | null;
  share: number | null;
} {
  const records = session.journal.records("told", "compacted");
  const lastCompaction = records.findIndex(
    (each) => each.k === "compacted" && each.number === session.journal.state.cycle,
  );
  const since = records.slice(lastCompaction + 1).reduce((sum, each) => sum + (each.k === "told" ? each.tokens : 0), 0);
  const { tokens } = fullReading(session);
  return {
    total: session.journal.state.toldTokens,
    in_context: since,
    context: tokens,
    share: tokens ? since / tokens : null,
  };
}

function shareLine({ total, in_context, context, share }: ReturnType<typeof shareOf>): string {
  const part = context && share !== null ? `: ${(share * 100).toFixed(1)}% of its ${shortCount(context)}` : "";
  return `${total} tokens in all. ${in_context} of them are still in the context${part}.`;
}

function totalsByBlock(told: Delivery[]): string[] {
  const rows = [
    ...Map.groupBy(
      told.flatMap((each) => each.blocks),
      (block) => block.tag,
    ),
  ].map(([tag, blocks]) => {
    const sum = (of: "tokens" | "ms" | "dropped"): number => blocks.reduce((total, block) => total + block[of], 0);
    const figures = [blocks.length, sum("tokens"), (sum("ms") / blocks.length).toFixed(2), sum("dropped")];
    return [paint("cyan", tag), ...figures.map(String), blocks.at(-1)?.reason ?? ""];
  });
  const heading = ["block", "times", "tokens", "ms each", "items dropped", "why, the last time"];
  return table([heading.map((cell) => paint("dim", cell)), ...rows], "  ");
}

function blockLines({ tag, reason, tokens, ms, dropped, text }: DeliveredBlock): string[] {
  const lost = text === "" ? ", dropped whole" : dropped > 0 ? `, ${plural(dropped, "item")} dropped` : "";
  const body = text === "" ? [] : text.split("\n").map((line) => `    ${line}`);
  return [`  ${paint("cyan", tag)} ${paint("dim", `${reason}; ${plural(tokens, "token")}, ${ms} ms${lost}`)}`, ...body];
}

function eventLines({ t, event, blocks, notice, summaryInstructions }: Delivery): string[] {
  return [
    "",
    `${paint("bold", event)}, ${ago(Date.now() - t)}`,
    ...blocks.flatMap(blockLines),
    ...(summaryInstructions
      ? ["  to the summariser:", ...summaryInstructions.split("\n").map((line) => `    ${line}`)]
      : []),
    ...(notice ? [`  to the user: ${notice}`] : []),
  ];
}

function ruleLines(rules: RuleVerdict[], most: number): string[] {
  if (rules.length === 0) return [];
  const groups = [...Map.groupBy(rules, ({ why }) => why)].flatMap(([why, same]) => [
    `  ${paint("cyan", why)}`,
    ...same
      .slice(0, most)
      .map(({ number, origin, text }) => `    ${paint("dim", String(number ?? origin))} ${printable(text)}`),
    ...(same.length > most ? [paint("dim", `    and ${same.length - most} more, which --rules lists`)] : []),
  ]);
  return ["", paint("bold", "Why each rule was or was not told"), ...groups];
}

export const explain = action({
  description: "Show what a session was told and would be told now, and why",
  args: {
    ...SESSION_FLAGS,
    at: { type: "enum", options: Object.keys(OCCASIONS) as Occasion[], description: "The occasion to look ahead to" },
    prompt: { type: "string", valueHint: "TEXT", description: "Look ahead to this prompt" },
    rules: { type: "boolean", description: "List every rule with why it was or was not told, however many there are" },
    history: { type: "boolean", description: "Also print every block that the session was told" },
    ...JSON_FLAG,
  },
  examples: [
    "tidemark explain",
    "tidemark explain --at compaction",
    'tidemark explain --prompt "Add a migration"',
    "tidemark explain --session 1a2b --history",
  ],
  async run(args) {
    const runtime = openRuntime({ readOnly: true });
    const exists = Boolean(args.session || args.transcript) || recentSessions(runtime, 1).length > 0;
    const session = exists
      ? chooseSession(runtime, args)
      : openSession(runtime, hostNamed(args.host ?? DEFAULT_HOST), "");
    const told = readDeliveries(session);
    const tokens = shareOf(session);
    const at = args.at ?? (exists || args.prompt !== undefined ? "prompt" : "start");
    const blocks = await preview(session, at, args.prompt);
    const rules = await explainRules(session, blocks, args.prompt);
    const { id, host } = session;
    report(args.json, { session: id || null, host: host.name, tokens, told, now: { at, blocks }, rules }, () => [
      ...(told.length === 0
        ? [exists ? "The hooks have told this session nothing so far." : "No session has run here yet."]
        : [
            paint("bold", `Told to session ${id} (${host.title})`),
            ...totalsByBlock(told),
            `  ${shareLine(tokens)}`,
            ...(args.history ? told.flatMap(eventLines) : []),
          ]),
      "",
      paint("bold", `${OCCASIONS[at]}, the agent would be told`),
      ...(blocks.length > 0 ? blocks.flatMap(blockLines) : ["  nothing"]),
      ...ruleLines(rules, args.rules ? Infinity : LISTED_RULES),
    ]);
  },
});
