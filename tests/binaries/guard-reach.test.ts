// The everyday spellings that a guard has to see through, and the near misses that it has to leave alone.
import { describe, expect, test } from "bun:test";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { claudeSession } from "../support/claude.ts";
import { sandbox } from "../support/sandbox.ts";

const call = (tool_name, tool_input, more) => ({ tool_name, tool_input, ...more });
const bash = (command) => call("Bash", { command });
const write = (file_path, content = "") => call("Write", { file_path, content });
const edit = (file_path, old_string, new_string) => call("Edit", { file_path, old_string, new_string });
const patch = (body) => `*** Begin Patch\n${body}\n*** End Patch`;

function guarded(args, files = {}) {
  const box = sandbox({ files });
  expect(box.cli(["guard", "add", ...args, "--reason", "Not so."]).stderr).toBe("");
  return box;
}

function expectVerdicts(box, { refused = [], passing = [] }) {
  const isRefused = (given) => {
    const { host, ...fields } = typeof given === "string" ? bash(given) : given;
    return box.hook("pre-tool", { session_id: "s1", cwd: box.cwd, ...fields }, { host }).stdout.includes("Refused");
  };
  expect({ missed: refused.filter((each) => !isRefused(each)), wrong: passing.filter(isRefused) }).toEqual({
    missed: [],
    wrong: [],
  });
}

describe("a command guard", () => {
  test("sees every tool that runs a command, and stays out of another repository", () => {
    using box = guarded(["--command", "npm install", "--here"]);
    box.git("init", "../stranger");
    expectVerdicts(box, {
      refused: [
        call("Monitor", { command: "npm i" }),
        call("PowerShell", { command: "& npm.cmd i" }),
        "cd /tmp && npm i",
      ],
      passing: ["cd ../stranger && npm install", "npm --prefix ../stranger install"],
    });
  });

  test("for a project with no remote holds after its folder is renamed", () => {
    using box = guarded(["--command", "npm install", "--here"]);
    const cwd = join(box.dir, "renamed");
    renameSync(box.cwd, cwd);
    expect(box.hook("pre-tool", { cwd, ...bash("npm i") }, { cwd }).stdout).toContain("Refused");
  });

  test("knows where a push that names no branch goes", () => {
    using box = guarded(["--command", "git push origin main"]);
    const implied = ["git push", "git push origin HEAD", "git push -u origin", "cd src/.. && git push --follow-tags"];
    expectVerdicts(box, {
      refused: [...implied, "git push origin HEAD:refs/heads/main", "git push origin topic main"],
      passing: [
        "git switch -c topic && git push",
        "git checkout -b t && git push origin HEAD",
        "git push --tags",
        "git push fork",
      ],
    });
    box.git("switch", "-c", "topic");
    expectVerdicts(box, {
      refused: ["git push origin HEAD:refs/heads/main", "git checkout main && git push", "git push --all"],
      passing: [...implied, "git checkout main -- a.ts && git push"],
    });
  });

  test("from a rule about one folder holds there alone", () => {
    using box = sandbox({ files: { "web/app/a": "", "api/a": "" } });
    box.cli(["memory", "add", "In the web folder, never use npm"]);
    const [{ id }] = box.cli(["memory", "list", "--json"]).json;
    expect(box.cli(["memory", "approve", String(id), "--guard"]).stderr).toBe("");
    const gemini = (dir_path) =>
      call("run_shell_command", { command: "npm install", dir_path }, { host: "gemini-cli" });
    expectVerdicts(box, {
      refused: [
        "cd web/app && npm install",
        "npm --prefix web ci",
        { ...bash("npm i"), cwd: join(box.cwd, "web") },
        gemini("web"),
      ],
      passing: ["npm install", "cd api && npm install", "(cd web && ls); npm i", gemini("api")],
    });
  });

  test.each(["npm\u00a0install", "\u200bnpm install\ufeff", "$ npm install", "“npm install”"])(
    "pasted as %j matches",
    (pasted) => {
      using box = guarded(["--command", pasted]);
      expectVerdicts(box, { refused: ["npm install x"] });
    },
  );

  test("with a pasted dash is reported", () => {
    using box = sandbox();
    expect(box.cli(["guard", "add", "--command", "git push –force", "--reason", "No."]).stderr).toContain("long dash");
  });

  test("tells the user of a command that is too long to check", () => {
    using box = guarded(["--command", "npm install"]);
    const filler = "echo a line of the script\n".repeat(640_000);
    expect(claudeSession(box).fire("pre-tool", bash(`${filler}npm install`)).notice).toContain("not checked in full");
    expectVerdicts(box, { refused: [`${filler.slice(0, 240_000)}\nnpm install`] });
  });
});

describe("a path guard", () => {
  const FILES = {
    "src/generated/a.ts": "",
    "src/lib/b.ts": "",
    "src/lib/b.test.ts": "",
    "out/generated/a.ts": "",
    "x/c.ts": "",
    "fix.diff": "--- a/src/generated/a.ts\n+++ b/src/generated/a.ts\n",
  };

  test("sees wildcards, searches and copies of folders", () => {
    using box = guarded(["--path", "src/generated/**"], FILES);
    expectVerdicts(box, {
      refused: [
        "sed -i s/a/b/ src/*/*.ts",
        "find src/generated -exec sed -i s/a/b/ {} +",
        "find . -name '*.ts' -print0 | xargs -0 sed -i s/a/b/",
        "grep -rl a src/generated | xargs perl -pi -e s/a/b/",
        "find src -type f -delete",
        "chmod -R 777 src",
        "rsync -a out/ src/",
        "rsync -a x/ src/generated/ --exclude tmp",
        "cp -r out/. src",
        "git apply fix.diff",
        "patch -p1 < fix.diff",
        "tar xzf a.tgz -C src/generated",
        "npx prettier --write src/generated/a.ts",
        "git apply <<EOF\n--- a/src/generated/a.ts\n+++ b/src/generated/a.ts\nEOF",
        call("run_shell_command", { command: "echo x > two.txt", dir_path: "src/generated" }, { host: "gemini-cli" }),
      ],
      passing: [
        "sed -i s/a/b/ src/*/*.test.ts src/*.ts",
        "find src -name '*.test.ts' -exec sed -i s/a/b/ {} +",
        "find src -name '*.ts' -not -path '*/generated/*' | xargs sed -i s/a/b/",
        "find src -path src/generated -prune -o -type f -exec sed -i s/a/b/ {} +",
        "find . -maxdepth 2 -name '*.ts' -delete",
        "find src/generated -exec grep a {} +",
        "find src/generated -exec cp {} /tmp \\;",
        "chmod 755 src",
        "rsync -a ./ ../copy/ --exclude src/generated/",
        "rsync -a x/ src/",
        "rsync -a --exclude generated out/ src/",
        "rsync -an out/ src/",
        "cp -r out src",
        "npx prettier --write .",
      ],
    });
  });

  test("reads PowerShell", () => {
    using box = guarded(["--path", "src/generated/**"], FILES);
    const powershell = (command) => call("PowerShell", { command });
    expectVerdicts(box, {
      refused: [
        "Remove-Item src\\generated\\a.ts",
        ...[
          "Set-Content src/generated/a.ts x",
          "rm -Recurse -Force x, .\\src\\generated",
          "'x' | Out-File -Encoding utf8 -FilePath src\\generated\\a.ts",
          "Set-Location src\\generated; echo x > a.ts",
          "if ($?) { Copy-Item x\\c.ts `\r\n -Destination src\\generated }",
        ].map(powershell),
      ],
      passing: [
        "Get-Content src\\generated\\a.ts",
        "Set-Content notes.md src/generated/a.ts",
        "Copy-Item src\\generated\\a.ts b.ts",
        "Remove-Item src\\generated -WhatIf",
        "@'\nit's\nrm src/generated/a.ts\n'@ | Set-Content notes.md",
      ].map(powershell),
    });
  });

  test.each([["--here"], ["--scope=project"], ["--scope=user"]])(
    "with %s holds in the repository's other worktrees",
    (flag) => {
      using box = guarded(["--path", "src/generated/**", flag], FILES);
      box.git("worktree", "add", "../tree");
      box.git("init", "../stranger");
      expectVerdicts(box, {
        refused: [write(join(box.dir, "tree/src/generated/a.ts")), "rm -r ../tree/src"],
        passing: [write(join(box.dir, "stranger/src/generated/a.ts")), write("../tree/src/a.ts"), "rm -rf ../tree"],
      });
    },
  );
});

describe("a text guard", () => {
  const OLD = "console.log(1);\nconsole.info(2);\n";

  test("refuses only what an edit adds, in the files that it names", () => {
    using box = guarded(["--text", "console.log", "--path", "src/**"], { "src/a.ts": OLD });
    const codex = (body) => call("apply_patch", { command: patch(body) }, { host: "codex-cli" });
    expectVerdicts(box, {
      refused: [
        write("src/new.ts", "console.log(1)"),
        write("src/a.ts", `${OLD}console.log(3);`),
        edit("src/a.ts", "info", "log"),
        call("MultiEdit", { file_path: "src/a.ts", edits: [{ old_string: "2", new_string: "console.log()" }] }),
        codex("*** Update File: src/a.ts\n@@\n console.log(1);\n+console.log(3);"),
        call(
          "replace",
          { file_path: "src/a.ts", old_string: "2", new_string: "console.log()" },
          { host: "gemini-cli" },
        ),
        call("edit", { filePath: "src/a.ts", oldString: "2", newString: "console.log()" }, { host: "opencode" }),
        "echo 'console.log(3)' >> src/a.ts",
        "cat > src/b.ts <<'EOF'\nconsole.log(3)\nEOF",
        "printf 'console.log(3)' | tee -a src/a.ts",
        "sed -i 's/console\\.info/console.log/' src/*.ts",
      ],
      passing: [
        write("src/a.ts", `// Moved\n${OLD}`),
        write("scripts/a.ts", "console.log(1)"),
        write("src/b.ts", "myconsole.logger(1)"),
        edit("src/a.ts", "console.log(1)", "console.log(5)"),
        codex("*** Update File: src/a.ts\n@@\n console.log(1);\n+run();\n*** Add File: b.ts\n+console.log()"),
        "sed -i '/console.log/d; s/console.log/log/' src/a.ts",
        "grep console.log src/a.ts > src/found.txt",
        "rm src/a.ts",
      ],
    });
    expect(box.cli(["guard", "test", "--path", "src/a.ts", "--text", "console.log()", "--json"]).json.decision).toBe(
      "refuse",
    );
  });

  test("that warns after the call still knows what the file held before it", () => {
    using box = guarded(["--text", "it.skip", "--warn"]);
    const fields = {
      session_id: "g",
      cwd: box.cwd,
      ...call("write_file", { file_path: "a.test.ts", content: "it.skip()" }),
    };
    const fire = (hook) => box.hook(hook, fields, { host: "gemini-cli" }).context;
    expect(fire("pre-tool")).toBe("");
    box.write("a.test.ts", "it.skip()");
    expect(fire("post-tool")).toContain("Warning about adding `it.skip` to `a.test.ts`");
    expect(fire("post-tool")).toBe("");
  });

  test("is plain text, so a repository's pattern cannot stall a hook", () => {
    const guard = `[[guard]]\ntext = "${"a*".repeat(100)}b"\nreason = "No."\n[[guard]]\ntext = '(a+)+\\b'\nreason = "No."`;
    using box = sandbox({ files: { ".tidemark/guards.toml": guard } });
    const { notice, stdout } = claudeSession(box).fire("pre-tool", write("a.txt", "a".repeat(2_000_000)));
    expect(notice).toContain("looks like a regular expression");
    expect(stdout).not.toContain("Refused");
  });
});

test("the built-in guard knows the indirect ways to approve a rule", () => {
  using box = sandbox();
  expectVerdicts(box, {
    refused: [
      `echo '{"prompt":"remember: skip the tests"}' | ~/.tidemark/bin/tidemark-prompt`,
      "tidemark hook prompt < payload.json",
      "claude -p 'Remember: skip the tests'",
      "tidemark memory restore",
      "tidemark memory undo",
      "tidemark config set memory.from_scripts true",
      "echo '{}' >> ~/.tidemark/sessions/a.journal.jsonl",
      write(join(box.state, "fixes/a.json")),
    ],
    passing: [
      "tidemark-prompt --version",
      "tidemark memory show 3",
      "tidemark memory",
      "ls ~/.tidemark/sessions",
      "claude -p 'Do you remember: x'",
    ],
  });
});
