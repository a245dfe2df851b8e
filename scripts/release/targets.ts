import { UserError } from "../../src/lib/errors.ts";

export interface Target {
  /** In the archives' names, and in install.sh. */
  name: string;
  platform: string;
  arch: string;
  /** The npm package that holds Bun for it. */
  runtime: string;
}

export const TARGETS: Target[] = [
  { name: "linux-x64", platform: "linux", arch: "x64", runtime: "@oven/bun-linux-x64" },
  { name: "linux-arm64", platform: "linux", arch: "arm64", runtime: "@oven/bun-linux-aarch64" },
  { name: "darwin-arm64", platform: "darwin", arch: "arm64", runtime: "@oven/bun-darwin-aarch64" },
  { name: "darwin-x64", platform: "darwin", arch: "x64", runtime: "@oven/bun-darwin-x64" },
  { name: "windows-x64", platform: "win32", arch: "x64", runtime: "@oven/bun-windows-x64" },
];

export function isNative({ platform, arch }: Target): boolean {
  return platform === process.platform && arch === process.arch;
}

export function targetNamed(name: string): Target {
  const target = TARGETS.find((each) => (name === "native" ? isNative(each) : each.name === name));
  if (target) return target;
  const wanted = name === "native" ? `${process.platform}-${process.arch}` : name;
  throw new UserError(`there is no target "${wanted}". Use one of ${TARGETS.map((each) => each.name).join(", ")}.`);
}
