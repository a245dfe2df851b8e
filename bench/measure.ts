import { existsSync } from "node:fs";

export interface Row {
  name: string;
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  /** Sets the runtime for one run, untimed, and returns the payload. */
  prepare(): object | Promise<object>;
  /** What the output must match, so that a hook that has silently failed cannot look fast. */
  expects: RegExp;
  /** Times the floor: what we aim at, and what must hold. */
  target?: number;
  limit?: number;
  maxMb?: number;
}

export interface Result {
  row: Row;
  median: number;
  p95: number;
  /** Against the floor's runs among this row's own. */
  ratio: number;
  ratioToCopy: number;
  floor: number;
  peakMb: number | undefined;
}

const WARM_UP_ROUNDS = 3;
const GIVE_UP_MS = 30_000;
const GNU_TIME = "/usr/bin/time";

function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? Number.NaN;
}

function timeOnce({ name, cwd, env, expects }: Row, argv: string[], payload: object): { ms: number; stderr: string } {
  const stdin = Buffer.from(JSON.stringify(payload));
  const started = performance.now();
  const { success, stdout, stderr } = Bun.spawnSync(argv, { cwd, env, stdin, timeout: GIVE_UP_MS });
  const ms = performance.now() - started;
  if (!success || !expects.test(stdout.toString()))
    throw new Error(`${name} answered ${stdout}${stderr}, not ${expects}`);
  return { ms, stderr: stderr.toString() };
}

/** A child's own accounting would include this large process, which it starts as a copy of. */
export function underGnuTime(argv: string[]): string[] | undefined {
  return process.platform === "linux" && existsSync(GNU_TIME) ? [GNU_TIME, "-f", "%M", ...argv] : undefined;
}

export function megabytesIn(stderr: string): number {
  return Number(stderr.trim().split("\n").at(-1)) / 1024;
}

/** Each round runs every row once, beside the floors on the same payload and in turning order, so that noise falls on all alike. */
export async function measure(
  rows: Row[],
  floors: { built: string; copied: string },
  rounds: number,
): Promise<Result[]> {
  const samples = rows.map((row) => ({ row, own: [] as number[], built: [] as number[], copied: [] as number[] }));
  for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
    for (const { row, own, built, copied } of samples) {
      const payload = await row.prepare();
      const asFloor = { ...row, expects: /^\{\}/ };
      const runs: [number[], Row, string[]][] = [
        [own, row, row.argv],
        [built, asFloor, [floors.built]],
        [copied, asFloor, [floors.copied]],
      ];
      const first = round % runs.length;
      for (const [times, each, argv] of [...runs.slice(first), ...runs.slice(0, first)]) {
        const { ms } = timeOnce(each, argv, payload);
        if (round >= WARM_UP_ROUNDS) times.push(ms);
      }
    }
  }
  const results: Result[] = [];
  for (const { row, own, built, copied } of samples) {
    const [median, floor] = [quantile(own, 0.5), quantile(built, 0.5)];
    const timed = underGnuTime(row.argv);
    const peakMb = timed && megabytesIn(timeOnce(row, timed, await row.prepare()).stderr);
    results.push({
      row,
      median,
      p95: quantile(own, 0.95),
      floor,
      ratio: median / floor,
      ratioToCopy: median / quantile(copied, 0.5),
      peakMb,
    });
  }
  return results;
}
