import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildBinaries, PARTS } from "../scripts/build.ts";
import { NATIVE_FLAGS } from "../scripts/build-flags.ts";
import { HOSTS } from "../src/hosts/registry.ts";
import { SYNTHETIC_HOSTS } from "../src/hosts/synthetic.ts";
import { messageOf } from "../src/lib/errors.ts";
import { binaryName } from "../src/ops/install/binaries.ts";
import { cacheAlike, measure, median, megabytesIn, type Result, type Row, underGnuTime } from "./measure.ts";
import { peerRows } from "./peers.ts";
import { realAgentTable } from "./real-agent.ts";
import { recallRows, rowsFor } from "./rows.ts";
import { buildState, LIVED_IN, SMALL, type State, TENFOLD } from "./state.ts";
import { tableOf } from "./table.ts";
import { waitRows } from "./wait.ts";

const USUAL_PARTS = ["wait", "peers", "hot", "start", "rare", "folding", "recall"];
const ALL_PARTS = [...USUAL_PARTS, "agent", "mine", "scale"];

const { values } = parseArgs({
  options: {
    peers: { type: "string" },
    only: { type: "string", default: USUAL_PARTS.join() },
    bin: { type: "string" },
    host: { type: "string" },
    rounds: { type: "string", default: "100" },
    keep: { type: "boolean" },
  },
});
const rounds = Number(values.rounds);
const hosts = SYNTHETIC_HOSTS.filter((name) => values.host === undefined || name === values.host);
const parts = values.only.split(",");
if (!(rounds > 0) || hosts.length === 0 || parts.some((part) => !ALL_PARTS.includes(part))) {
  console.error(`--rounds takes a count, --host one of ${SYNTHETIC_HOSTS}, and --only a list of ${ALL_PARTS}.`);
  process.exit(2);
}

const dir = realpathSync(mkdtempSync(join(tmpdir(), "tidemark-bench-")));
const [bin, floor] = [resolve(values.bin ?? join(dir, "bin")), join(dir, "floor")];
const cli = join(bin, binaryName());
const hookProgram = join(bin, binaryName("prompt"));
const results: Result[] = [];

async function build(): Promise<void> {
  // A folder that is named keeps its binaries, and they are built again only when the source has changed.
  await buildBinaries({ out: bin, flags: NATIVE_FLAGS, platform: process.platform, parts: PARTS });
  const flags = ["--compile", "--bytecode", "--minify"];
  const { success, stderr } = Bun.spawnSync([
    process.execPath,
    "build",
    ...flags,
    "bench/floor.ts",
    "--outfile",
    floor,
  ]);
  if (!success) throw new Error(stderr.toString());
}

function progress(what: string): void {
  console.error(`${(performance.now() / 1000).toFixed(0).padStart(4)} s  ${what}`);
}

/** Slow rows take only a `share` of the rounds. */
async function run(part: string, share: number, rows: () => Row[] | Promise<Row[]>): Promise<void> {
  if (!parts.includes(part)) return;
  progress(part);
  const each = await rows();
  cacheAlike([cli]);
  try {
    results.push(...(await measure(each, floor, hookProgram, Math.ceil(rounds * share))));
  } catch (error) {
    console.error(`"${part}" is left out of the table: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}

async function scaledRows(): Promise<Row[]> {
  const sizes = { "a 1 MB transcript": { ...LIVED_IN, transcriptMb: 1 }, "ten times the state": TENFOLD };
  const rows: Row[] = [];
  for (const [label, size] of Object.entries(sizes)) {
    const state = await buildState(join(dir, `scale-${rows.length}`), cli, size, ["claude-code"]);
    rows.push(...rowsFor(bin, state, "claude-code").hot.map((row) => ({ ...row, label: `${row.label}, ${label}` })));
  }
  return rows;
}

function mining({ cwd, env }: State): string {
  const files = HOSTS.filter(({ name }) => name !== "opencode").flatMap(({ transcript }) => transcript.list(env));
  const megabytes = files.reduce((sum, { end }) => sum + end, 0) / 1e6;
  const argv = [cli, "memory", "mine", "--json"];
  const timed = underGnuTime(argv);
  const started = performance.now();
  const { success, stderr } = Bun.spawnSync(timed ?? argv, { cwd, env });
  const speed = megabytes / ((performance.now() - started) / 1000);
  if (!success) throw new Error(`memory mine: ${stderr}`);
  const peak = timed ? `, with a peak of ${megabytesIn(stderr.toString()).toFixed(0)} MB` : "";
  return `\`memory mine\` read ${megabytes.toFixed(0)} MB in ${files.length} files at ${speed.toFixed(0)} MB a second${peak}.`;
}

async function inLivedInState(): Promise<void> {
  progress("state");
  const state = await buildState(join(dir, "lived-in"), cli, LIVED_IN, hosts);
  const all = hosts.map((host) => rowsFor(bin, state, host));
  if (parts.includes("mine")) console.log(`${mining(state)}\n`);
  await run("wait", 0.4, () => hosts.flatMap((host) => waitRows(state, host)));
  await run("peers", 0.05, () => (values.peers ? peerRows(values.peers, join(dir, "peers")) : []));
  await run("hot", 1, async () => {
    const ruled = await buildState(join(dir, "ruled"), cli, SMALL, hosts);
    return [...all.flatMap(({ hot }) => hot), ...hosts.flatMap((host) => rowsFor(bin, ruled, host).ruled)];
  });
  for (const [host, writer] of state.current) {
    writer.say("Done.");
    await state.play(host, "session-end", writer.payload("session-end"));
  }
  await run("start", 0.3, () => all.flatMap(({ start }) => start));
  await run("rare", 0.1, () => all[0]?.rare ?? []);
  await run("recall", 0.2, () => recallRows(cli, state, hosts[0] ?? ""));
  await run("folding", 0.03, () => all.flatMap(({ folding }) => folding));
}

try {
  progress("build");
  await build();
  if (parts.some((part) => part !== "agent" && part !== "scale")) await inLivedInState();
  await run("scale", 1, scaledRows);
  if (results.length > 0) {
    const { text, isOver } = tableOf(results);
    const floorMs = median(results.map((result) => result.floorMs)).toFixed(1);
    const machine = `${cpus().length} cores (${cpus()[0]?.model}), ${process.platform} ${process.arch}, Bun ${Bun.version}`;
    console.log(`On ${machine}, an empty hook took ${floorMs} ms.\n\n${text}\n`);
    if (isOver) process.exitCode = 1;
  }
  if (parts.includes("agent")) {
    progress("agent");
    cacheAlike([floor, hookProgram, cli]);
    console.log(await realAgentTable(join(dir, "agent"), cli, floor));
  }
  progress("done");
} finally {
  if (values.keep) console.error(`The state is in ${dir}.`);
  else rmSync(dir, { recursive: true, force: true });
}
process.exit();
