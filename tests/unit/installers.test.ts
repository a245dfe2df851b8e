import { describe, expect, test } from "bun:test";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { installerFor } from "../../src/hosts/installers.ts";
import { commandLine, commandsIn, quotePosix } from "../../src/hosts/shared/command-line.ts";
import { ownCommand } from "../../src/hosts/shared/own-command.ts";
import { wiredHooks } from "../../src/model/hooks.ts";
import { wiringFor } from "../../src/ops/install/binaries.ts";
import { applyPlan, planInstall, planUninstall } from "../../src/ops/install/changes.ts";
import { Home } from "../../src/workspace/home.ts";
import { AWKWARD_FOLDER } from "../support/installed.ts";
import { filesUnder } from "../support/sandbox.ts";
import { scratchDir } from "../support/scratch.ts";

const wiringOf = (host, dir = `/${AWKWARD_FOLDER}`) => wiringFor(dir, host, ["tidemark-prompt"], "linux");
const filesOf = (host) => installerFor(host).files({ scope: "user", root: "/p", env: { HOME: "/h" } });
const SEEDED = { seed: 3, numRuns: 40 };

describe("command lines", () => {
  const word = fc.oneof(fc.string(), fc.constantFrom(AWKWARD_FOLDER, "$HOME", "C:\\a’b\\", "a) { & b }"));

  test("a POSIX shell gets each word as it is, with no variable left to expand", () => {
    const words = fc.sample(word, { seed: 3, numRuns: 200 });
    const line = `printf '%s\\n' ${words.map(quotePosix).join(" ")}`;
    expect(Bun.spawnSync(["sh", "-c", line], { env: {} }).stdout.toString()).toBe(`${words.join("\n")}\n`);
    expect(line).not.toMatch(/\$[\w{]/);
  });

  test.each(["linux", "win32"])("on %s a line reads back as what it runs", (platform) => {
    const readsBack = (folder) => {
      const argv = [`/${folder}/tidemark-prompt`, "--host", "codex-cli"];
      expect(commandsIn(commandLine(argv, platform)).at(-1)).toEqual(argv);
    };
    fc.assert(fc.property(word, readsBack), { seed: 3 });
  });

  test("on Windows, PowerShell calls the .exe itself", () => {
    const command = commandLine(
      wiringFor("C:\\it's $x", "codex-cli", ["tidemark-prompt.exe"], "win32").hooks.prompt,
      "win32",
    );
    const program = "'C:\\it''s $x\\tidemark-prompt.exe'";
    expect(command).toBe(`if (Test-Path -LiteralPath ${program}) { & ${program} --host codex-cli }`);
    expect(ownCommand({ command })).toMatchObject({ hook: "prompt", program: "C:\\it's $x\\tidemark-prompt.exe" });
  });

  test("Codex's handlers keep their text, on which the user's trust depends", () => {
    const { hooks } = JSON.parse(filesOf("codex-cli")[0].add(undefined, wiringOf("codex-cli", "/b")));
    const command = "test -x '/b/tidemark-prompt' || exit 0; exec '/b/tidemark-prompt' --host codex-cli";
    expect(hooks.UserPromptSubmit).toEqual([{ hooks: [{ type: "command", command, timeout: 5 }] }]);
  });
});

const group = fc.constant({ matcher: "x", hooks: [{ type: "command", command: "tidemark status // mine" }] });
const hooks = fc.dictionary(fc.constantFrom("SessionStart", "SessionEnd", "Stop"), fc.array(group, { maxLength: 2 }));
const mcpServers = fc.dictionary(fc.constantFrom("docs", "db"), fc.constant({ command: "serve" }));

function jsonText(host) {
  const fields = { hooks, description: fc.string(), ...(host === "codex-cli" ? {} : { mcpServers }) };
  return fc
    .tuple(fc.record(fields, { requiredKeys: [] }), fc.constantFrom(0, 2, 4, "\t"), fc.boolean())
    .map(([settings, indent, commented]) => {
      const text = JSON.stringify(settings, null, indent);
      return commented && host === "gemini-cli"
        ? `/* top */ ${text.replace(/\n/g, (_, at) => ` // note ${at}\n`)}`
        : text;
    });
}

const tomlText = fc
  .tuple(
    fc.subarray(["# mine", 'model = "gpt"  # why', 'text = """\n[mcp_servers.tidemark]\n"""', "since = 2026-01-01"]),
    fc.constantFrom(
      "",
      'mcp_servers = { db = { command = "serve" } }',
      'mcp_servers.db.command = "serve"',
      "[mcp_servers]",
      '[mcp_servers.db]\ncommand = "serve"',
    ),
    fc.subarray(["\n[features]\nhooks = true", "# last"]),
  )
  .map((parts) => parts.flat().join("\n"));

describe.each(["claude-code", "codex-cli", "gemini-cli"])("%s", (host) => {
  const installer = installerFor(host);

  test("install is repeatable, keeps comments on their lines, and uninstall restores every byte", () => {
    const ending = fc.constantFrom("", "\n", "\r\n");
    const property = fc.property(
      jsonText(host),
      tomlText,
      ending,
      fc.boolean(),
      fc.boolean(),
      (json, toml, end, exists, allowTools) => {
        using dir = scratchDir();
        const place = { scope: allowTools ? "user" : "project", root: join(dir.path, "p"), env: { HOME: dir.path } };
        for (const { path } of exists ? installer.files(place) : []) {
          mkdirSync(dirname(path), { recursive: true });
          writeFileSync(path, (path.endsWith(".toml") ? toml : json).replaceAll("\n", end || "\n") + end);
        }
        const contents = () =>
          Object.fromEntries(filesUnder(dir.path).map((path) => [path, readFileSync(path, "utf8")]));
        const before = contents();
        const wiring = { ...wiringOf(host), allowTools };

        using lockDir = scratchDir();
        const locks = new Home(lockDir.path);
        applyPlan(locks, place, () => planInstall(installer, place, wiringOf(host, "/older")));
        applyPlan(locks, place, () => planInstall(installer, place, wiring));
        expect(planInstall(installer, place, wiring)).toEqual([]);
        expect([...new Set(installer.wired(place).map(({ hook }) => hook))].sort()).toEqual(
          wiredHooks(installer.host.events).sort(),
        );
        for (const { program } of installer.wired(place)) expect(program).toStartWith(`/${AWKWARD_FOLDER}/`);
        for (const [path, text] of Object.entries(before)) {
          const installed = readFileSync(path, "utf8").replaceAll(",", "");
          for (const [line] of text.matchAll(/^[^{[\n]*(?:\/\/ note|#).*/gm))
            expect(installed).toContain(line.replaceAll(",", ""));
        }
        applyPlan(locks, place, () => planUninstall(installer, place, wiringOf(host)));
        expect(contents()).toEqual(before);
      },
    );
    fc.assert(property, SEEDED);
  });

  test("with no backup, removal still keeps all that was the user's", () => {
    const [file] = filesOf(host);
    const pruned = (text) => JSON.stringify(parseJsonc(text ?? "{}")).match(/"(?:matcher|description|docs|db)"/g);
    const keeps = (text) => {
      const removed = file.remove(file.add(text, wiringOf(host)));
      expect(removed ?? "").not.toContain("--hook");
      expect(pruned(removed)).toEqual(pruned(text));
      expect((removed ?? "").match(/note \d+|\btop/g)).toEqual(text.match(/note \d+|\btop/g));
      if (removed) expect(file.remove(removed)).toBe(removed);
    };
    fc.assert(fc.property(jsonText(host), keeps), SEEDED);
  });

  test.each(['{"hooks": {},}', '{"hooks": {', "[]", '{"hooks": []}', '{"hooks": {"SessionEnd": {}}}'])(
    "%s is refused",
    (text) => {
      const [file] = filesOf(host);
      expect(() => file.add(text, wiringOf(host))).toThrow(file.path);
    },
  );
});

describe("Codex's files", () => {
  const [hooksFile, config] = filesOf("codex-cli");
  const wiring = wiringOf("codex-cli");

  test("a key that voids hooks.json is refused, as is broken TOML", () => {
    expect(() => hooksFile.add('{"version": 1}', wiring)).toThrow('"version"');
    expect(() => config.add("model = ", wiring)).toThrow("config.toml:1");
    expect(() => config.add("mcp_servers = 1", wiring)).toThrow("must be a table");
  });

  test("the server goes although Codex has written below it", () => {
    const below = '\n[mcp_servers.tidemark.tools.recall]\napproval_mode = "approve"\n\n# mine\n[tui]\ntheme = "dark"\n';
    const installed = config.add('model = "gpt"\n', wiring) + below;
    expect(parseToml(installed).mcp_servers.tidemark).toMatchObject({ command: wiring.mcp[0], args: ["mcp"] });
    expect(config.remove(installed)).toBe('model = "gpt"\n\n# mine\n[tui]\ntheme = "dark"\n');
  });
});
