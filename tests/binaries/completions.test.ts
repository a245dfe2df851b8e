import { describe, expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";

/** Each prints the words that its shell would offer for a line. zsh's own helpers need a terminal, so they are stood in for. */
const ASK = {
  bash: (line) =>
    `. ./script; IFS=, read -ra COMP_WORDS <<< '${line.replaceAll(" ", ",")},'; COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
     _tidemark; printf '%s\\n' "\${COMPREPLY[@]}"`,
  zsh: (line) =>
    `compdef() { :; }; _describe() { print -l -- \${\${(M)offered:#\${words[CURRENT]}*}%%:*}; }; . ./script
     line='${line}'; words=("\${(@s: :)line}"); CURRENT=$#words; _tidemark`,
  fish: (line) => `source script; complete -C '${line}' | string replace -r '\\t.*' ''`,
};

describe.each(Object.keys(ASK))("%s", (shell) => {
  const program = Bun.which(shell);
  test.skipIf(!program).each([
    ["tidemark check", ["checkpoint"]],
    ["tidemark checkpoint sh", ["show"]],
    ["tidemark checkpoint create --json --tr", ["--transcript"]],
    ["tidemark status --host c", ["claude-code", "codex-cli", "copilot-cli"]],
    ["tidemark completions z", ["zsh"]],
  ])("completes %p", (line, expected) => {
    using box = sandbox({ git: false });
    box.write("script", box.cli(["completions", shell]).stdout);
    const run = box.run([program, "-c", ASK[shell](line)]);
    expect(run.stderr).toBe("");
    expect(run.stdout.trim().split("\n")).toEqual(expected);
  });
});

test("an unknown shell is refused", () => {
  using box = sandbox({ git: false });
  expect(box.cli(["completions", "csh"]).stderr).toContain("Use one of bash, zsh, fish");
});
