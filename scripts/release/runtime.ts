import { readFileSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { UserError } from "../../src/lib/errors.ts";
import type { Target } from "./targets.ts";

/** Unpacks the target's Bun into `dir`, once it matches the lockfile, and returns its path. */
export async function fetchRuntime({ runtime, platform }: Target, dir: string): Promise<string> {
  const { version, integrity } = (await Bun.file("package-lock.json").json()).packages[`node_modules/${runtime}`];
  const spec = `${runtime}@${version}`;
  const packed = await $`npm pack --loglevel=error --prefer-offline --pack-destination ${dir} ${spec}`
    .quiet()
    .nothrow();
  if (packed.exitCode !== 0) {
    throw new UserError(`npm could not fetch ${spec}. Build this target on a machine of its kind.\n${packed.stderr}`);
  }
  const tarball = packed.text().trim();
  const digest = new Bun.CryptoHasher("sha512").update(readFileSync(join(dir, tarball))).digest("base64");
  if (`sha512-${digest}` !== integrity) {
    throw new UserError(`${spec} does not match package-lock.json. Run "npm cache verify", and check your registry.`);
  }
  await $`tar -xzf ${tarball}`.cwd(dir);
  return join(dir, "package", "bin", platform === "win32" ? "bun.exe" : "bun");
}
