/** For each target, two archives: the suite, which is also a Claude Code plugin, and the CLI alone. */
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { messageOf, UserError } from "../../src/lib/errors.ts";
import { VERSION } from "../../src/lib/version.ts";
import { binaryName, HOOK_BINARIES, placeProgram } from "../../src/ops/install/binaries.ts";
import { buildBinaries, megabytes, PARTS } from "../build.ts";
import { NATIVE_FLAGS, PORTABLE_FLAGS } from "../build-flags.ts";
import { pack, writeChecksums } from "./archive.ts";
import { addPluginFiles } from "./plugin.ts";
import { fetchRuntime } from "./runtime.ts";
import { isNative, TARGETS, type Target, targetNamed } from "./targets.ts";

/** The file that an archive's hooks link to. */
const HOOK_PROGRAM = "tidemark-hooks";

/** Returns the folder that holds them. The native ones are those in dist/, which the tests have run. */
async function binariesFor(target: Target, scratch: string): Promise<string> {
  const common = { platform: target.platform, parts: PARTS };
  if (isNative(target)) {
    await buildBinaries({ ...common, out: "dist", flags: NATIVE_FLAGS });
    return "dist";
  }
  const runtime = await fetchRuntime(target, scratch);
  const platform = { target: `bun-${target.name}` as Bun.Build.CompileTarget, executablePath: runtime };
  const flags = { ...PORTABLE_FLAGS, compile: { ...PORTABLE_FLAGS.compile, ...platform } };
  await buildBinaries({ ...common, out: join(scratch, "bin"), flags });
  return join(scratch, "bin");
}

/**
 * Claude Code's cache of a plugin keeps symbolic links, but makes a copy of each hard link. On Windows, only a hard link
 * can be unpacked without privileges.
 */
function addHooks(program: string, bin: string, platform: string): void {
  const links = HOOK_BINARIES.map((hook) => join(bin, binaryName(hook, platform)));
  if (platform === "win32") {
    placeProgram(program, links);
    return;
  }
  copyFileSync(program, join(bin, HOOK_PROGRAM));
  for (const link of links) symlinkSync(HOOK_PROGRAM, link);
}

async function releaseTarget(target: Target, scratch: string, out: string): Promise<void> {
  const built = await binariesFor(target, scratch);
  const cli = join(built, binaryName(undefined, target.platform));
  const hook = join(built, binaryName("prompt", target.platform));
  for (const isSuite of [true, false]) {
    const folder = `tidemark-${isSuite ? "" : "cli-"}${VERSION}-${target.name}`;
    const bin = join(scratch, folder, "bin");
    mkdirSync(bin, { recursive: true });
    copyFileSync(cli, join(bin, basename(cli)));
    copyFileSync("LICENSE", join(scratch, folder, "LICENSE"));
    if (isSuite) {
      addHooks(hook, bin, target.platform);
      addPluginFiles(join(scratch, folder), target.platform);
    }

    const sizes = (isSuite ? [cli, hook] : [cli]).map((program) => statSync(program).size);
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
  for (const script of ["install.sh", "install.ps1"]) copyFileSync(script, join(out, script));
  writeChecksums(out);
  if (failures.length > 0) throw new UserError(failures.join("\n"));
}
