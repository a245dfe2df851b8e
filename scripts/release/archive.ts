import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";

/**
 * The two programs share most of their bytes, which xz sees only if its dictionary reaches back over a whole one.
 * A branch filter would make the shared code differ again.
 */
function xzOptions(largestFile: number): string[] {
  const mebibytes = Math.ceil((largestFile * 1.25) / 2 ** 20);
  return ["--threads=1", `--lzma2=preset=1,dict=${mebibytes}MiB,nice=273,depth=4`];
}

/** Packs `parent/folder` into `parent/folder.tar.xz`, without the builder's user name. */
export async function pack(parent: string, folder: string, largestFile: number): Promise<void> {
  const isGnu = (await $`tar --version`.text()).includes("GNU");
  const flags = isGnu
    ? ["--owner=0", "--group=0", "--numeric-owner", "--sort=name", "--mode=u+rw,go=rX"]
    : ["--uid=0", "--gid=0", "--numeric-owner", "--no-xattrs", "--no-mac-metadata"];
  // Relative names only: GNU tar takes "C:" for a remote machine.
  await $`tar ${flags} -cf ${folder}.tar ${folder}`.cwd(parent);
  await $`xz ${xzOptions(largestFile)} ${folder}.tar`.cwd(parent);
}

/** Lists every archive in `dir` in the format of `sha256sum`, so that targets can be built one at a time. */
export function writeChecksums(dir: string): void {
  const lines = readdirSync(dir)
    .filter((name) => /^tidemark-.*\.tar\.xz$/.test(name))
    .sort()
    .map((name) => `${Bun.SHA256.hash(readFileSync(join(dir, name)), "hex")}  ${name}\n`);
  writeFileSync(join(dir, "SHA256SUMS"), lines.join(""));
}
