/** Compiles the binaries into one folder, leaving alone those whose inputs have not changed. */
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bundleDashboard } from "../src/apps/web/bundle.ts";
import { UserError } from "../src/lib/errors.ts";
import { peekText, removeFile, statOf, writeAtomic } from "../src/lib/files.ts";
import { parseObject } from "../src/lib/json.ts";
import { binaryName, HOOK_BINARIES } from "../src/ops/install/binaries.ts";

export const PARTS = ["cli", ...HOOK_BINARIES] as const;
export type Part = (typeof PARTS)[number];

const AT_ONCE = 2;
/** In the output folder: what each binary was built from. */
const RECORD = ".built.json";
const INPUTS = ["src/**", "hooks/*.ts", "{package,package-lock,tsconfig}.json"];
const GENERATED = join("src", "apps", "web", "built");

export interface Build {
  out: string;
  flags: string[];
  /** As `process.platform` would say where the binaries run. */
  platform: string;
  parts: readonly Part[];
}

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(0)} MB`;

function digestOfInputs(flags: string[]): string {
  const hasher = new Bun.CryptoHasher("sha256").update(JSON.stringify([Bun.revision, flags]));
  const paths = INPUTS.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync()]);
  for (const path of paths.filter((each) => !each.startsWith(GENERATED)).sort()) {
    hasher.update(`\0${path}\0`).update(readFileSync(path));
  }
  return hasher.digest("hex");
}

async function compile(entry: string, flags: string[], out: string, file: string): Promise<void> {
  const built = join(out, `new-${process.pid}-${file}`);
  try {
    const child = Bun.spawn([process.execPath, "build", ...flags, entry, "--outfile", built], { stderr: "pipe" });
    const [status, stdout, stderr] = await Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
    if (status !== 0) throw new UserError(`${entry} does not compile:\n${stdout}${stderr}`);
    // A new file, since an installed binary may be a hard link to the last build. And in one write, which Linux caches
    // in large pieces: it starts a sixth sooner than the file that the compiler wrote.
    writeAtomic(join(out, file), readFileSync(built), { mode: 0o755 });
  } finally {
    removeFile(built);
  }
}

/** Returns how many binaries had to be compiled. Progress goes to stderr. */
export async function buildBinaries({ out, flags, platform, parts }: Build): Promise<number> {
  const digest = digestOfInputs(flags);
  const record = parseObject(peekText(join(out, RECORD)) ?? "{}") ?? {};
  const stampOf = (file: string): string => `${digest} ${statOf(join(out, file))?.size}`;
  const queue = parts
    .map((part) => ({
      entry: part === "cli" ? "src/apps/cli/main.ts" : `hooks/${part}.ts`,
      file: binaryName(part === "cli" ? undefined : part, platform),
    }))
    .filter(({ file }) => record[file] !== stampOf(file));
  const stale = queue.length;

  async function work(): Promise<void> {
    for (let job = queue.shift(); job; job = queue.shift()) {
      await compile(job.entry, flags, out, job.file);
      record[job.file] = stampOf(job.file);
      writeAtomic(join(out, RECORD), JSON.stringify(record));
      process.stderr.write(`Built ${join(out, job.file)} (${megabytes(Bun.file(join(out, job.file)).size)})\n`);
    }
  }

  if (stale > 0) await bundleDashboard();
  mkdirSync(out, { recursive: true });
  // Both finish before a failure is reported, so that neither leaves half a binary behind.
  for (const worker of await Promise.allSettled(Array.from({ length: AT_ONCE }, work))) {
    if (worker.status === "rejected") throw worker.reason;
  }
  return stale;
}
