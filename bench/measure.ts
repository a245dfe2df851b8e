import { closeSync, existsSync, openSync, readFileSync, writeSync } from "node:fs";
import { installerFor } from "../src/hosts/installers.ts";
import { servedInputFor } from "../src/hosts/shared/installer.ts";
import { servedAnswer, servedRequest } from "../src/hosts/shared/served.ts";
import type { Json } from "../src/lib/json.ts";

export interface Row {
  /** Its line and column in the table. The rows of one cell add up. */
  label: string;
  host: string;
  /** How often it runs for each time that its label happens. The default is 1. */
  share?: number;
  argv: string[];
  /** `argv` starts an MCP server, once, and each run is a call to it. */
  served?: boolean;
  cwd: string;
  env: Record<string, string>;
  /** Sets the scene for one run, untimed, and returns the payload. */
  prepare(): Json | Promise<Json>;
  /** What the output must match, so that a hook that has silently failed cannot look fast. */
  expects: RegExp;
  /** In empty hooks. */
  limit?: number;
  maxMb?: number;
}

export interface Result {
  row: Row;
  /** The median, and that of the empty hook's runs among this row's own. */
  ms: number;
  floorMs: number;
  peakMb?: number;
}

interface Runner {
  run(payload: Json): string | Promise<string>;
  peakMb(payload: Json): number | undefined;
  stop?(): Promise<unknown>;
}

const WARM_UP_ROUNDS = 2;
const GIVE_UP_MS = 30_000;
const ROUNDS_PER_COPY = 10;
const GNU_TIME = "/usr/bin/time";

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/**
 * How Linux has cached a file changes its start by up to a fifth, and by luck from one copy to the next. So the programs
 * are emptied and written again, each in one piece. The installed binaries are links to them.
 */
export function cacheAlike(programs: string[]): void {
  for (const path of programs) {
    const bytes = readFileSync(path);
    // Bun's writeFileSync would write over the pages that are cached already.
    const fd = openSync(path, "w");
    writeSync(fd, bytes);
    closeSync(fd);
  }
  Bun.spawnSync(["sync"]);
}

/** A child's own accounting would include this large process, which it starts as a copy of. */
export function underGnuTime(argv: string[]): string[] | undefined {
  return process.platform === "linux" && existsSync(GNU_TIME) ? [GNU_TIME, "-f", "%M", ...argv] : undefined;
}

export function megabytesIn(stderr: string): number {
  return Number(stderr.trim().split("\n").at(-1)) / 1024;
}

function processRunner({ argv, cwd, env }: Pick<Row, "argv" | "cwd" | "env">): Runner {
  function start(command: string[], payload: Json): { stdout: Buffer; stderr: Buffer } {
    const run = Bun.spawnSync(command, { cwd, env, stdin: Buffer.from(JSON.stringify(payload)), timeout: GIVE_UP_MS });
    if (!run.success) throw new Error(`${argv.join(" ")} failed: ${run.stderr}`);
    return run;
  }
  const timed = underGnuTime(argv);
  return {
    run: (payload) => start(argv, payload).stdout.toString(),
    peakMb: (payload) => timed && megabytesIn(start(timed, payload).stderr.toString()),
  };
}

function serverRunner({ argv, cwd, env, host }: Row): Runner {
  const server = Bun.spawn(argv, { cwd, env, stdin: "pipe" });
  const reader = server.stdout.getReader();
  return {
    async run(payload) {
      server.stdin.write(servedRequest(servedInputFor(installerFor(host), payload)));
      await server.stdin.flush();
      const line = Buffer.from((await reader.read()).value ?? []).toString();
      return servedAnswer(line) ?? `no answer: ${line}`;
    },
    peakMb() {
      const status = `/proc/${server.pid}/status`;
      return existsSync(status) ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync(status, "utf8"))?.[1]) / 1024 : undefined;
    },
    stop() {
      server.stdin.end();
      return server.exited;
    },
  };
}

async function timeOnce({ label, host }: Row, runner: Runner, payload: Json, expects: RegExp): Promise<number> {
  const started = performance.now();
  const output = await runner.run(payload);
  const ms = performance.now() - started;
  if (!expects.test(output)) throw new Error(`${host}, ${label}: answered "${output}", not ${expects}`);
  return ms;
}

/** Each round runs every row once, beside the empty hook on the same payload and in turning order, so that noise falls on both. */
export async function measure(rows: Row[], floor: string, hookProgram: string, rounds: number): Promise<Result[]> {
  const servers = new Map<string, Runner>();
  for (const row of rows) if (row.served && !servers.has(row.host)) servers.set(row.host, serverRunner(row));
  const samples = rows.map((row) => ({
    row,
    own: {
      runner: (row.served && servers.get(row.host)) || processRunner(row),
      expects: row.expects,
      times: [] as number[],
    },
    empty: { runner: processRunner({ ...row, argv: [floor] }), expects: /^\{\}/, times: [] as number[] },
  }));
  try {
    for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
      if ((round + WARM_UP_ROUNDS) % ROUNDS_PER_COPY === 0) cacheAlike([floor, hookProgram]);
      for (const { row, own, empty } of samples) {
        const payload = await row.prepare();
        for (const { runner, expects, times } of round % 2 ? [own, empty] : [empty, own]) {
          const ms = await timeOnce(row, runner, payload, expects);
          if (round >= 0) times.push(ms);
        }
      }
    }
    const results: Result[] = [];
    for (const { row, own, empty } of samples) {
      const peakMb = own.runner.peakMb(await row.prepare());
      results.push({ row, ms: median(own.times), floorMs: median(empty.times), peakMb });
    }
    return results;
  } finally {
    for (const server of servers.values()) await server.stop?.();
  }
}
