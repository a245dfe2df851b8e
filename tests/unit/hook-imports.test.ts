/** Every hook pays for all that the hook program loads at its start. Rare work belongs behind `await import()`. */
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../support/sandbox.ts";

const transpiler = new Bun.Transpiler({ loader: "ts" });

/** The files that the hook program reaches by imports of these kinds, and the packages that they import statically. */
function reachedBy(...kinds) {
  const [files, packages] = [new Set([join("hooks", "main.ts")]), new Set()];
  for (const file of files) {
    for (const { kind, path } of transpiler.scanImports(readFileSync(join(ROOT, file), "utf8"))) {
      if (path.startsWith(".") && kinds.includes(kind)) files.add(join(dirname(file), path));
      else if (kind === "import-statement") packages.add(path);
    }
  }
  return { files: [...files].map((file) => file.replaceAll("\\", "/")), packages: [...packages].sort() };
}

const atStart = reachedBy("import-statement");

test("a hook starts with no package but the TOML parser", () => {
  expect(atStart.packages).toEqual(["node:fs", "node:path", "smol-toml"]);
});

test("a hook starts without the code of rare work", () => {
  const rare =
    /^src\/(?:ops|apps|workflow|session\/snapshot|features\/continuity\/briefing|knowledge\/(?:recall|fixes))\/|store\/store|installer|markdown/;
  expect(atStart.files).toContain("src/runner/pipelines.ts");
  expect(atStart.files.filter((file) => rare.test(file))).toEqual([]);
});

test("not even rare work imports another built-in module, which the bundler would load at the start", () => {
  const { packages } = reachedBy("import-statement", "dynamic-import");
  expect(packages.filter((name) => /^(?:node|bun):/.test(name))).toEqual(["node:fs", "node:path"]);
});
