/** Which of a command line's steps test, build or lint something. */
import type { Call, Command } from "./call.ts";
import { listed } from "./dialects.ts";
import { programName, singleQuoted } from "./parse.ts";
import { onlyReads } from "./read-only.ts";

export interface Check {
  command: Command;
  /** The same for any arguments: `go test`, `pnpm typecheck`, `pytest`. */
  kind: string;
  /** As it could be typed again, without its pipes and redirections. */
  text: string;
}

/** To run one of these at all is a check. */
const CHECKERS =
  "tsc tsgo vue-tsc svelte-check eslint biome oxlint prettier stylelint vitest jest mocha ava knip publint markdownlint " +
  "pytest unittest tox nox ruff mypy pyright basedpyright flake8 pylint black isort py_compile compileall " +
  "golangci-lint gofmt gofumpt goimports staticcheck gotestsum govulncheck rustfmt rspec rubocop standardrb " +
  "phpunit pest phpstan psalm phpcs pint swiftlint swiftformat ktlint detekt msbuild ctest ninja clang-tidy clang-format " +
  "shellcheck bats hadolint actionlint yamllint tflint pre-commit prek luacheck busted";

/** These run what their arguments name: a task such as `test`, or another program. */
const RUNNERS =
  "npm pnpm yarn bun deno npx bunx turbo nx lerna rush vp ng next nuxt astro vite playwright cypress node tsx " +
  "go cargo make gmake just mise task mage cmake meson bazel bazelisk buck2 nix devbox direnv " +
  "mvn mvnw gradle gradlew sbt lein dotnet swift xcodebuild xcrun flutter dart fvm zig mix rebar3 cabal stack dune lake forge " +
  "python python3 py uv poetry pdm hatch pixi conda ty bundle rake rails ruby php composer " +
  "docker podman docker-compose terraform tofu helm buf mkdocs bash sh zsh";

/** With no task named, these build. */
const BUILDERS = "make gmake xcodebuild";
/** For these, `install` and `package` build and test. */
const MAVEN = "mvn mvnw";
const OTHER_WORK = "install i add remove uninstall update upgrade init new create info view show list why help pip get";
const NAMES_A_PLACE = "-C --dir --cwd --prefix -F --filter --workspace -p --package --project -pl -f -scheme workspace";

/** `test`, `test:unit`, `:app:testDebugUnitTest`, `run_tests.sh`, `--build`. */
const CHECKING_NAME =
  /(?:^|[:_.-])(?:(?:nex|unit|doc)?tests?|e2e|lint|build|(?:type)?check|fmt|format|vet|clippy|verify|validate|compile|assemble|analy[sz]e|credo|dialyzer)(?:$|[:_.A-Z-])/;

export function checksOf({ commands }: Call): Check[] {
  const checks: Check[] = [];
  for (const command of commands) {
    // `npx jest` is two commands and one check.
    if (command.wraps || onlyReads(command) || checks.at(-1)?.command.source === command.source) continue;
    const kind = kindOf(command.program, command.args);
    if (kind !== undefined) checks.push({ command, kind, text: typed(command.source.words) });
  }
  return checks;
}

/** It rewrites files into shape, and hardly ever fails. */
export function onlyFormats({ kind, command }: Check): boolean {
  return (
    /fmt|format|prettier|goimports|black|isort/.test(kind) && !command.args.some((word) => /check|^-[ld]$/.test(word))
  );
}

/** Words as a shell would need them. */
export function typed(words: string[]): string {
  return words.map((word) => (/[\s|&;<>'"]|^$|(?<!\$)\(/.test(word) ? singleQuoted(word) : word)).join(" ");
}

function kindOf(program: string, args: string[]): string | undefined {
  if (args.some((word) => listed("--version --help --init", word))) return undefined;
  if (listed(CHECKERS, program)) return listed(OTHER_WORK, args[0] ?? "") ? undefined : program;
  if (!listed(RUNNERS, program)) {
    if (CHECKING_NAME.test(program) && !/\.(?:test|spec)\./.test(program)) return program;
    return program.endsWith(".sh") && CHECKING_NAME.test(args[0] ?? "") ? `${program} ${args[0]}` : undefined;
  }
  const places = `${NAMES_A_PLACE}${program === "npm" ? " -w" : ""}${program === "cmake" ? " -B -S" : ""}`;
  let namesTask = false;
  for (const [index, word] of args.slice(0, 32).entries()) {
    if (word.includes("=") || word.includes(" ") || listed(places, args[index - 1] ?? "")) continue;
    if (word.startsWith("-") && !listed("--test --build --check", word)) continue;
    const name = programName(word);
    if (listed(CHECKERS, name) || listed(RUNNERS, name)) return kindOf(name, args.slice(index + 1));
    if (CHECKING_NAME.test(name) || (listed(MAVEN, program) && listed("install package", name)))
      return `${program} ${name}`;
    // What follows a script's name is the script's business, except for Django's.
    if (listed(OTHER_WORK, name) || (/\.(?:[cm]?[jt]s|py|sh|go|rb)$/.test(name) && name !== "manage.py"))
      return undefined;
    if (name === "run" && listed("go cargo dotnet swift", program)) return undefined;
    namesTask ||= name !== "all" && Number.isNaN(Number(name)) && name !== "$()";
  }
  return !namesTask && listed(BUILDERS, program) ? program : undefined;
}
