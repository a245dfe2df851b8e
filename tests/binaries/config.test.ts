import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { claudeSession } from "../support/claude.ts";
import { block, sandbox } from "../support/sandbox.ts";

const WARNING = "context_monitor.warning_threshold";
const warningAt = (value) => `[context_monitor]\nwarning_threshold = ${value}\n`;

describe("layers", () => {
  test("each outranks the one below, and show names it", () => {
    using box = sandbox();
    const env = { TIDEMARK_PROJECT: "PROJ-001-api" };
    const shown = () => box.cli(["config", "show", "--json"], { env }).json[WARNING];
    expect(shown()).toMatchObject({ value: 0.7, layer: "default" });
    const steps = [
      [join(box.state, "config.toml"), 0.61, "user"],
      [".jerry/config.toml", 0.62, "root"],
      [".tidemark/config.toml", 0.63, "root"],
      ["projects/PROJ-001-api/.jerry/config.toml", 0.64, "project"],
      ["projects/PROJ-001-api/.tidemark/config.toml", 0.65, "project"],
    ];
    for (const [path, value, layer] of steps) {
      const source = box.write(path, warningAt(value));
      expect(shown()).toEqual({ value, layer, source });
    }
    for (const [name, value] of [
      ["JERRY_CONTEXT_MONITOR__WARNING_THRESHOLD", 0.66],
      ["TIDEMARK_CONTEXT_MONITOR_WARNING_THRESHOLD", 0.67],
    ]) {
      env[name] = String(value);
      expect(shown()).toEqual({ value, layer: "env", source: name });
    }
  });

  test.each([
    [{ JERRY_CONTEXT_MONITOR_WARNING_THRESHOLD: "0.75" }, WARNING, "0.75"],
    [{ JERRY_CONTEXT_MONITOR__LOW_THRESHOLD: "0.5" }, "context_monitor.nominal_threshold", "0.5"],
    [{ JERRY_CONTEXT_MONITOR__ENABLED: "0" }, "context_monitor.enabled", "false"],
    [{ JERRY_PROJECT: "PROJ-002-web" }, "project", "PROJ-002-web"],
    [{ JERRY_LOGGING__LEVEL: "debug" }, "context_monitor.low_threshold", "0.55"],
  ])("%j gives %s = %s", (env, key, value) => {
    using box = sandbox({ git: false, env });
    expect(box.cli(["config", "get", key])).toMatchObject({ status: 0, stdout: `${value}\n`, stderr: "" });
  });

  test("a repository cannot set what is personal", () => {
    using box = sandbox({
      files: { ".tidemark/config.toml": '[memory]\nreword_command = "touch x"\nenabled = false\n' },
    });
    const result = box.cli(["config", "get", "memory.reword_command"]);
    expect(result.stdout).toBe("\n");
    expect(result.stderr).toContain("is not read from a repository");
    expect(box.cli(["config", "get", "memory.enabled"]).stdout).toBe("false\n");
  });

  test.each([
    ["a BOM and CRLF", Buffer.from(`\ufeff${warningAt(0.75).replaceAll("\n", "\r\n")}`)],
    ["UTF-16 LE", Buffer.from(`\ufeff${warningAt(0.75)}`, "utf16le")],
    ["UTF-16 BE", Buffer.from(`\ufeff${warningAt(0.75)}`, "utf16le").swap16()],
    ["a dotted key and odd spacing", Buffer.from("# 設定\n\t context_monitor . warning_threshold=0.75   # x\n")],
  ])("a file with %s reads the same, and stays readable after set", (_name, bytes) => {
    using box = sandbox({ files: { ".tidemark/config.toml": bytes } });
    expect(box.cli(["config", "set", "context_monitor.critical_threshold", "0.82", "--scope", "root"]).status).toBe(0);
    expect(box.cli(["config", "get", WARNING])).toMatchObject({ stdout: "0.75\n", stderr: "" });
    expect(box.cli(["config", "get", "context_monitor.critical_threshold"]).stdout).toBe("0.82\n");
  });
});

describe("set", () => {
  const COMMENTED =
    "# Ours.\n[context_monitor]\n# Why so early.\nwarning_threshold = 0.6 # measured\n\n[quality]\nenabled = false\n";

  test("keeps comments, and with no active project writes the root's file", () => {
    using box = sandbox({ files: { ".tidemark/config.toml": COMMENTED } });
    expect(box.cli(["config", "set", WARNING, "0.75", "--scope", "project"]).status).toBe(0);
    expect(box.read(".tidemark/config.toml")).toBe(COMMENTED.replace("0.6", "0.75"));
  });

  test("text with quotes and line breaks stays one value", () => {
    using box = sandbox();
    const text = 'Say "no".\n[memory]\nenabled = false';
    box.cli(["config", "set", "quality.gate", text]);
    expect(box.cli(["config", "get", "quality.gate"]).stdout).toBe(`${text}\n`);
    expect(box.cli(["config", "get", "memory.enabled"]).stdout).toBe("true\n");
  });

  test.each([
    ["context_monitor.warning_treshold", "0.7", `Did you mean ${WARNING}?`],
    ["warning_threshold", "0.7", `Did you mean ${WARNING}?`],
    [WARNING, "high", "must be a number above 0 and at most 1"],
    [WARNING, "75", "must be a number above 0 and at most 1"],
    [WARNING, "0.95", "out of order"],
    ["context_monitor.criticality", "C9", "C1, C2, C3 or C4"],
    ["quality.enabled", "perhaps", "true or false"],
    ["memory.auto_approve_threshold", "0.9", "--scope user"],
  ])("%s = %s is refused and changes nothing", (key, value, message) => {
    using box = sandbox({ git: false, files: { ".tidemark/config.toml": COMMENTED } });
    const result = box.cli(["config", "set", key, value, "--scope", "root"]);
    expect(result.status).toBe(1);
    expect(result.stderr).toContain(message);
    expect(box.read(".tidemark/config.toml")).toBe(COMMENTED);
  });

  test("a file that cannot be parsed is left alone", () => {
    using box = sandbox({ files: { ".tidemark/config.toml": "a = 1\n[oops\n" } });
    const result = box.cli(["config", "set", WARNING, "0.75", "--scope", "root"]);
    expect(result.stderr).toContain(".tidemark/config.toml:2: invalid TOML");
    expect(box.read(".tidemark/config.toml")).toBe("a = 1\n[oops\n");
  });
});

describe("in hooks", () => {
  test.each([
    ["bad syntax", "[context_monitor\n", "invalid TOML"],
    ["a no-break space", "enabled\u00a0= true\n", "no-break space"],
    ["thresholds out of order", warningAt(0.95), "out of order"],
    ["a wrong type", warningAt('"soon"'), "must be a number"],
  ])("a file with %s yields to the other layers, and the user hears of it once", (_name, content, message) => {
    using box = sandbox({ files: { ".tidemark/config.toml": content } });
    box.write(join(box.state, "config.toml"), warningAt(0.6));
    const session = claudeSession(box);
    session.say("Done.", 125_000);
    const [first, second] = [session.submit("one"), session.submit("two")];
    expect(block(first.context, "context-monitor")).toContain("WARNING");
    expect(first.notice).toContain(".tidemark/config.toml");
    expect(first.notice).toContain(message);
    expect(second.notice).toBe("");
    expect(box.log()).toContain(message);
  });

  test.each([
    ["TIDEMARK_DISABLE", { env: { TIDEMARK_DISABLE: "1" } }],
    ["enabled = false", { files: { ".tidemark/config.toml": "enabled = false\n" } }],
  ])("%s silences every hook", (_name, options) => {
    using box = sandbox(options);
    const session = claudeSession(box);
    const results = [
      session.start(),
      session.submit("Fix it"),
      session.workAt(165_000),
      session.fire("pre-compact"),
      session.end(),
    ];
    expect(results.map(({ status, stdout }) => [status, stdout])).toEqual(results.map(() => [0, ""]));
    expect(existsSync(join(box.state, "sessions"))).toBe(false);
  });
});
