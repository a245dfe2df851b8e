import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildBinaries, PARTS } from "../scripts/build.ts";
import { NATIVE_FLAGS } from "../scripts/build-flags.ts";
import { HOSTS } from "../src/hosts/registry.ts";
import { SYNTHETIC_HOSTS } from "../src/hosts/synthetic.ts";
import { measure, megabytesIn, type Result, type Row, underGnuTime } from "./measure.ts";
import { peerRows } from "./peers.ts";
import { rowsFor } from "./rows.ts";
import { buildState, LIVED_IN, type State, TENFOLD } from "./state.ts";

const { values } = parseArgs({
  options: {
    peers: { type: "string" },
    only: { type: "string" },
    host: { type: "string" },
    rounds: { type: "string", default: "200" },
    keep: { type: "boolean" },
  },
});
const rounds = Number(values.rounds);
const hosts = SYNTHETIC_HOSTS.filter((name) => values.host === undefined || name === values.host);
const wanted = (part: string): boolean => values.only === undefined || values.only.split(",").includes(part);

const MAX_GROWTH = 1.1;
const MIN_MINING_MB_PER_SECOND = 200;

const dir = realpathSync(mkdtempSync(join(tmpdir(), "tidemark-bench-")));
const bin = join(dir, "bin");
const floors = { built: join(dir, "floor"), copied: join(dir, "floor-copy") };
const cli = join(bin, "tidemark");
let broken = false;

/**
 * How Linux has cached a file changes its start by a fifth, and that drifts within minutes. So the floor and our binaries
 * are built afresh before each table. Ours are written in one piece, and so is the floor's copy: the floor at its quickest.
 */
async function buildAfresh(): Promise<void> {
  for (const path of [bin, floors.built, floors.copied]) rmSync(path, { recursive: true, force: true });
  await buildBinaries({ out: bin, flags: NATIVE_FLAGS, platform: process.platform, parts: PARTS });
  const flags = ["--compile", "--bytecode", "--minify"];
  const build = Bun.spawnSync([process.execPath, "build", ...flags, "bench/floor.ts", "--outfile", floors.built]);
  if (!build.success) throw new Error(build.stderr.toString());
  writeFileSync(floors.copied, readFileSync(floors.built), { mode: 0o755 });
  Bun.spawnSync(["sync"]);
}

function verdict({ row: { target, limit, maxMb }, ratio, peakMb }: Result): string {
  if (ratio > (limit ?? Infinity) || (peakMb ?? 0) > (maxMb ?? Infinity)) {
    broken = true;
    return "**over the limit**";
  }
  return target === undefined ? "" : `${target}: ${ratio <= target ? "met" : "**missed**"}`;
}

async function table(title: string, rows: Row[], count: number): Promise<Result[]> {
  await buildAfresh();
  const results = await measure(rows, floors, Math.ceil(count));
  console.log(`\n### ${title} (${Math.ceil(count)} runs each)\n`);
  console.log(
    "| Path | Median ms | p95 ms | Floor ms | Times the floor | Times its copy | Peak MB | Target |\n|---|--:|--:|--:|--:|--:|--:|---|",
  );
  for (const result of results) {
    const { row, median, p95, floor: base, ratio, ratioToCopy, peakMb } = result;
    console.log(
      `| ${[row.name, median.toFixed(2), p95.toFixed(2), base.toFixed(2), ratio.toFixed(2), ratioToCopy.toFixed(2), peakMb?.toFixed(0) ?? "?", verdict(result)].join(" | ")} |`,
    );
  }
  return results;
}

async function scaling(): Promise<void> {
  const sizes = {
    "1 MB transcript": { ...LIVED_IN, transcriptMb: 1 },
    "lived in": LIVED_IN,
    "ten times the state": TENFOLD,
  };
  const rows: Row[][] = [];
  for (const [label, size] of Object.entries(sizes)) {
    const state = await buildState(join(dir, `scale-${rows.length}`), cli, size, ["claude-code"]);
    rows.push(rowsFor(bin, state, "claude-code").hot.map((row) => ({ ...row, name: `${row.name}, ${label}` })));
  }
  const results = await table("Size of the state", rows.flat(), rounds);
  const count = results.length / rows.length;
  const growth = (from: number): number =>
    Math.max(
      ...results
        .slice(from * count, (from + 1) * count)
        .map(({ ratio }, index) => (results[(from + 1) * count + index]?.ratio ?? 0) / ratio),
    );
  for (const [from, step] of ["From a 1 MB to a 100 MB transcript", "With ten times the state"].entries()) {
    console.log(
      `\n${step}, the hook that slows most takes ${growth(from).toFixed(2)} times as long (${MAX_GROWTH}: ${growth(from) <= MAX_GROWTH ? "met" : "**missed**"}).`,
    );
  }
}

function mining({ cwd, env }: State): void {
  const files = HOSTS.filter(({ name }) => name !== "opencode").flatMap(({ transcript }) => transcript.list(env));
  const megabytes = files.reduce((sum, { end }) => sum + end, 0) / 1e6;
  const argv = [cli, "memory", "mine", "--json"];
  const timed = underGnuTime(argv);
  const started = performance.now();
  const { success, stderr } = Bun.spawnSync(timed ?? argv, { cwd, env });
  const speed = megabytes / ((performance.now() - started) / 1000);
  if (!success) throw new Error(`memory mine: ${stderr}`);
  const peak = timed ? `, peak ${megabytesIn(stderr.toString()).toFixed(0)} MB` : "";
  console.log(
    `\n\`memory mine\` read ${megabytes.toFixed(0)} MB in ${files.length} files at ${speed.toFixed(0)} MB/s${peak} (${MIN_MINING_MB_PER_SECOND}: ${speed >= MIN_MINING_MB_PER_SECOND ? "met" : "**missed**"}).`,
  );
}

try {
  await buildAfresh();
  console.log(`${cpus().length} cores, ${cpus()[0]?.model}, Bun ${Bun.version}`);
  const state = await buildState(join(dir, "lived-in"), cli, LIVED_IN, hosts);
  const all = hosts.map((host) => rowsFor(bin, state, host));
  if (wanted("mine")) mining(state);
  if (wanted("hot"))
    await table(
      "Hot hooks",
      all.flatMap(({ hot }) => hot),
      rounds,
    );
  for (const [host, writer] of state.current) {
    writer.say("Done.");
    await state.play(host, "session-end", writer.payload("session-end"));
  }
  if (wanted("recall")) {
    const recall = {
      name: "recall",
      argv: [cli, "recall", "incident500"],
      ...state,
      prepare: () => ({}),
      expects: /incident500/,
      target: 5,
    };
    await table("A query over 1,000 sessions", [recall], rounds / 4);
  }
  if (wanted("start"))
    await table(
      "Session start",
      all.flatMap(({ start }) => start),
      rounds / 2,
    );
  if (wanted("folding"))
    await table(
      "Reading new transcript",
      all.flatMap(({ folding }) => folding),
      rounds / 20,
    );
  if (wanted("rare")) await table("Rare events", all[0]?.rare ?? [], rounds / 10);
  if (wanted("scale")) await scaling();
  if (wanted("peers") && values.peers)
    await table("Comparable tools", peerRows(values.peers, join(dir, "peers")), rounds / 10);
} finally {
  if (values.keep) console.log(`\nThe state is in ${dir}.`);
  else rmSync(dir, { recursive: true, force: true });
}
process.exit(broken ? 1 : 0);
