/** Compiles the CLI and the hook program into one folder, leaving alone one whose inputs have not changed. */
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bundleDashboard } from "../src/apps/web/bundle.ts";
import { UserError } from "../src/lib/errors.ts";
import { peekText, removeFile, statOf, writeAtomic } from "../src/lib/files.ts";
import { parseObject } from "../src/lib/json.ts";
import { binaryName, HOOK_BINARIES, placeProgram } from "../src/ops/install/binaries.ts";
import { type Flags, without } from "./build-flags.ts";

export const PARTS = ["cli", ...HOOK_BINARIES] as const;
export type Part = (typeof PARTS)[number];

/** In the output folder: what each binary was built from. */
const RECORD = ".built.json";
const INPUTS = ["src/**", "hooks/*.ts", "{package,package-lock,tsconfig}.json"];

interface Program {
  entry: string;
  /** Each is a name for the one file. */
  parts: readonly Part[];
  /** Folders among the inputs whose changes call for no new build. */
  ignores: string[];
  /** Parts of the runtime that only the other program calls. */
  unused: string[];
}

const CLI: Program = {
  entry: "src/apps/cli/main.ts",
  parts: ["cli"],
  ignores: [join("src", "apps", "web", "built")],
  unused: [],
};
const HOOK: Program = {
  entry: "hooks/main.ts",
  parts: HOOK_BINARIES,
  ignores: [join("src", "apps"), join("src", "ops")],
  unused: ["fetch", "serve", "sockets", "dns", "cookie"],
};

export interface Build {
  out: string;
  flags: Flags;
  /** As `process.platform` would say where the binaries run. */
  platform: string;
  parts: readonly Part[];
}

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(0)} MB`;

export const fileOf = (part: Part, platform: string): string => binaryName(part === "cli" ? undefined : part, platform);

function digestOfInputs({ ignores, unused }: Program, flags: Flags): string {
  const hasher = new Bun.CryptoHasher("sha256").update(JSON.stringify([Bun.revision, flags, unused]));
  const paths = INPUTS.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync()]);
  for (const path of paths.filter((each) => !ignores.some((folder) => each.startsWith(folder))).sort()) {
    hasher.update(`\0${path}\0`).update(readFileSync(path));
  }
  return hasher.digest("hex");
}

/** Returns the program's size. */
async function compile({ entry, parts, unused }: Program, { out, flags, platform }: Build): Promise<number> {
  const built = join(out, `new-${process.pid}-${parts[0]}${platform === "win32" ? ".exe" : ""}`);
  try {
    const { bytecode, compile } = without(flags, unused);
    const options = { entrypoints: [entry], minify: true, bytecode, compile: { ...compile, outfile: built } };
    const { success, logs } = await Bun.build({ ...options, throw: false });
    if (!success) throw new UserError(`${entry} does not compile:\n${logs.map((log) => Bun.inspect(log)).join("\n")}`);
    const bytes = readFileSync(built);
    // In one write, which Linux caches in large pieces: it starts a sixth sooner than the file that the compiler wrote.
    writeAtomic(built, bytes, { mode: 0o755 });
    placeProgram(
      built,
      parts.map((part) => join(out, fileOf(part, platform))),
    );
    return bytes.length;
  } finally {
    removeFile(built);
  }
}

/** Returns how many programs had to be compiled. Progress goes to stderr. */
export async function buildBinaries(build: Build): Promise<number> {
  const { out, flags, platform, parts } = build;
  const record = parseObject(peekText(join(out, RECORD)) ?? "{}") ?? {};

  async function refresh(program: Program): Promise<boolean> {
    const digest = digestOfInputs(program, flags);
    const files = program.parts.map((part) => fileOf(part, platform));
    const stampOf = (file: string): string => `${digest} ${statOf(join(out, file))?.size}`;
    if (files.every((file) => record[file] === stampOf(file))) return false;
    if (program === CLI) await bundleDashboard();
    const size = await compile(program, build);
    for (const file of files) record[file] = stampOf(file);
    writeAtomic(join(out, RECORD), JSON.stringify(record));
    process.stderr.write(`Built ${files.join(", ")} in ${out} (${megabytes(size)})\n`);
    return true;
  }

  mkdirSync(out, { recursive: true });
  const wanted = [CLI, HOOK].filter((program) => program.parts.some((part) => parts.includes(part)));
  // Both finish before a failure is reported, so that neither leaves half a binary behind.
  const results = await Promise.allSettled(wanted.map(refresh));
  for (const result of results) if (result.status === "rejected") throw result.reason;
  return results.filter((result) => result.status === "fulfilled" && result.value).length;
}
