import { parseArgs } from "node:util";
import { messageOf, UserError } from "../src/lib/errors.ts";
import { buildBinaries, PARTS } from "./build.ts";
import { NATIVE_FLAGS, QUICK_FLAGS } from "./build-flags.ts";
import { buildRelease } from "./release/release.ts";
import { TARGETS } from "./release/targets.ts";

const USAGE = `usage: ./compile.sh [--out DIR] [--quiet] [PART...]
       ./compile.sh --release [--out DIR] [TARGET...]

Builds this machine's binaries into dist/, or archives with checksums into release/.
  PART    ${PARTS.join(", ")}; all by default
  TARGET  native, ${TARGETS.map(({ name }) => name).join(", ")}; all by default

With TIDEMARK_QUICK_BUILD=1, dist/ gets bytecode: quick to build, but large and slower to start.`;

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: {
      out: { type: "string" },
      release: { type: "boolean" },
      quiet: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
    allowPositionals: true,
  });
  if (values.help) return console.log(USAGE);
  if (values.release) return buildRelease(positionals, values.out ?? "release");

  const unknown = positionals.find((word) => !PARTS.some((part) => part === word));
  if (unknown) throw new UserError(`there is no binary "${unknown}". Use one of ${PARTS.join(", ")}.`);
  const parts = PARTS.filter((part) => positionals.length === 0 || positionals.includes(part));
  const out = values.out ?? "dist";
  const flags = process.env.TIDEMARK_QUICK_BUILD === "1" ? QUICK_FLAGS : NATIVE_FLAGS;
  const built = await buildBinaries({ out, flags, platform: process.platform, parts });
  if (built === 0 && !values.quiet) process.stderr.write(`${out} is up to date.\n`);
}

try {
  await main();
} catch (error) {
  process.stderr.write(`compile: ${messageOf(error)}\n`);
  process.exit(1);
}
