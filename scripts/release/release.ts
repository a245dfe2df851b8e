/** For each target, two archives: the suite, which is also a Claude Code plugin, and the CLI alone. */
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf, UserError } from "../../src/lib/errors.ts";
import { VERSION } from "../../src/lib/version.ts";
import { binaryName, HOOK_BINARIES, placeProgram } from "../../src/ops/install/binaries.ts";
import { buildBinaries, megabytes, PARTS } from "../build.ts";
import { NATIVE_FLAGS, PORTABLE_FLAGS } from "../build-flags.ts";
import { pack, writeChecksums } from "./archive.ts";
import { addPluginFiles } from "./plugin.ts";
import { fetchRuntime } from "./runtime.ts";
import { isNative, TARGETS, type Target, targetNamed } from "./targets.ts";

/** Returns the folder that holds them. The native ones are those in dist/, which the tests have run. */
async function binariesFor(target: Target, scratch: string): Promise<string> {
  const common = { platform: target.platform, parts: PARTS };
  if (isNative(target)) {
    await buildBinaries({ ...common, out: "dist", flags: NATIVE_FLAGS });
    return "dist";
  }
  const runtime = await fetchRuntime(target, scratch);
  const flags = [...PORTABLE_FLAGS, `--target=bun-${target.name}`, `--compile-executable-path=${runtime}`];
  await buildBinaries({ ...common, out: join(scratch, "bin"), flags });
  return join(scratch, "bin");
}

async function releaseTarget(target: Target, scratch: string, out: string): Promise<void> {
  const built = await binariesFor(target, scratch);
  const cli = [binaryName(undefined, target.platform)];
  const hooks = HOOK_BINARIES.map((hook) => binaryName(hook, target.platform));
  for (const isSuite of [true, false]) {
    const folder = `tidemark-${isSuite ? "" : "cli-"}${VERSION}-${target.name}`;
    const bin = join(scratch, folder, "bin");
    mkdirSync(bin, { recursive: true });
    const sizes: number[] = [];
    for (const names of isSuite ? [cli, hooks] : [cli]) {
      const program = join(built, names[0] ?? "");
      placeProgram(
        program,
        names.map((name) => join(bin, name)),
      );
      sizes.push(statSync(program).size);
    }
    copyFileSync("LICENSE", join(scratch, folder, "LICENSE"));
    if (isSuite) addPluginFiles(join(scratch, folder), target.platform);

    const name = `${folder}.tar.xz`;
    await pack(scratch, folder, Math.max(...sizes));
    renameSync(join(scratch, name), join(out, name));
    const installed = megabytes(sizes.reduce((sum, size) => sum + size));
    console.log(`${join(out, name)}: ${megabytes(statSync(join(out, name)).size)}, ${installed} installed`);
  }
}

/** A release folder holds one version, since install.sh picks an archive from it by platform alone. */
function refuseOtherVersions(out: string): void {
  const other = readdirSync(out).find((name) => /^tidemark-.*\.tar\./.test(name) && !name.includes(`-${VERSION}-`));
  if (other) throw new UserError(`${join(out, other)} is of another version. Move it away, or pass --out DIR.`);
}

/** A target that fails does not keep the others from being built. */
export async function buildRelease(names: string[], out: string): Promise<void> {
  const targets = names.length > 0 ? names.map(targetNamed) : TARGETS;
  const missing = ["tar", "xz"].filter((program) => !Bun.which(program));
  if (missing.length > 0) throw new UserError(`a release needs ${missing.join(" and ")} on PATH.`);
  mkdirSync(out, { recursive: true });
  refuseOtherVersions(out);

  const failures: string[] = [];
  for (const target of targets) {
    const scratch = mkdtempSync(resolve(out, ".building-"));
    try {
      await releaseTarget(target, scratch, out);
    } catch (error) {
      failures.push(`${target.name} was not built: ${messageOf(error)}`);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
  copyFileSync("install.sh", join(out, "install.sh"));
  writeChecksums(out);
  if (failures.length > 0) throw new UserError(failures.join("\n"));
}
