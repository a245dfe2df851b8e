/** The command that "the tests" or "the linter" means in a project, by its build files. */
import { join } from "node:path";
import { peekText, statOf } from "../../lib/files.ts";
import { asObject, asString, parseObject } from "../../lib/json.ts";

export type CheckKind = "test" | "lint" | "types" | "build";

const TASK_NAMES: Record<CheckKind, string[]> = {
  test: ["test", "tests"],
  lint: ["lint"],
  types: ["typecheck", "type-check", "check-types", "check:types", "types", "tsc"],
  build: ["build"],
};

const LOCK_FILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };

/** Undefined when the project does not say. */
export function projectCheck(root: string, kind: CheckKind): string | undefined {
  const read = (name: string): string => peekText(join(root, name)) ?? "";
  const has = (name: string): boolean => statOf(join(root, name)) !== undefined;
  const { scripts, packageManager } = parseObject(read("package.json")) ?? {};
  const script = TASK_NAMES[kind].find(
    (name) => asString(asObject(scripts)[name])?.includes("no test specified") === false,
  );
  if (script) {
    const locked = Object.entries(LOCK_FILES).find(([name]) => has(name))?.[1];
    const manager = /^(?:npm|pnpm|yarn|bun)\b/.exec(asString(packageManager) ?? "")?.[0] ?? locked ?? "npm";
    return manager === "bun" || (manager === "npm" && script !== "test")
      ? `${manager} run ${script}`
      : `${manager} ${script}`;
  }
  for (const [program, file] of Object.entries({ make: "Makefile", just: "justfile" })) {
    const target = TASK_NAMES[kind].find((name) => `\n${read(file)}`.includes(`\n${name}:`));
    if (target) return `${program} ${target}`;
  }
  if (has("Cargo.toml")) return `cargo ${{ test: "test", lint: "clippy", types: "check", build: "build" }[kind]}`;
  if (has("go.mod")) {
    const linter = has(".golangci.yml") || has(".golangci.yaml") ? "golangci-lint run" : "go vet";
    return { test: "go test", lint: linter, types: "go build", build: "go build" }[kind];
  }
  const python = ["pyproject.toml", "setup.cfg", "pytest.ini", "requirements-dev.txt"].map(read).join();
  const tools = { test: ["pytest"], lint: ["ruff check", "flake8"], types: ["mypy", "pyright"], build: [] }[kind];
  return tools.find((tool) => python.includes(tool.split(" ")[0] ?? tool));
}
