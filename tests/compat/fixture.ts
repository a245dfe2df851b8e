/** Has the binaries in dist/ write every stored format, and keeps the files as tests/fixtures/VERSION. */
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { shellCall, syntheticSession } from "../../src/hosts/claude-code/synthetic.ts";
import { VERSION } from "../../src/lib/version.ts";
import { FIXTURES, STAGE, stage } from "./stage.ts";

/** The checkpoints' own .gitignore would keep them out of this repository too. */
const LEFT_OUT = ["bin", ".git", ".gitignore"];

function writeSettings({ cli }) {
  for (const host of ["claude-code", "codex-cli", "gemini-cli"]) cli("install-hooks", "--cli", host);
  cli("config", "set", "profile", "full", "--scope", "user");
  for (const key of ["retention.days", "recall.retention_days", "resumption.max_age_days"])
    cli("config", "set", key, "36500", "--scope", "user");
  cli("config", "set", "context_monitor.warning_threshold", "0.6", "--scope", "root");
  cli("guard", "add", "--command", "npm install", "--reason", "Use pnpm add.", "--scope", "user");
  cli("guard", "add", "--path", "migrations/**", "--reason", "They have been applied.", "--scope", "root");
  cli("workflow", "init", "--id", "login");
  cli("memory", "add", "Write commit subjects in the imperative.", "--scope", "universal");
  cli("memory", "add", "Keep prices in cents.", "--scope", "project");
}

function playSession({ home, cwd, hook }, id, prompt) {
  const transcript = join(home, ".claude", "projects", cwd.replace(/\W/g, "-"), `${id}.jsonl`);
  const session = syntheticSession({ id, cwd, transcript });
  const fire = (name, fields) => hook(name, session.payload(name, fields));
  const submit = (text) => {
    fire("prompt", { prompt: text });
    session.prompt(text);
  };
  fire("session-start", { source: "startup" });
  submit(prompt);
  return { ...session, fire, submit };
}

function writeSessions(place) {
  const forgotten = playSession(place, "forgotten", "Describe the zeppelin fleet");
  forgotten.say("There are two.");
  forgotten.fire("session-end");

  const session = playSession(place, "kept", "Fix the login redirect loop. Do not touch the session cookie.");
  session.fire("pre-tool", shellCall("npm install"));
  session.fire("post-tool", session.edit("src/login.ts", 60_000));
  session.fire("post-tool", session.shell("make test", { exit: 1, output: "FAIL login", tokens: 130_000 }));
  session.fire("pre-compact", { trigger: "auto" });
  session.fire("session-start", { source: "compact" });
  session.compact();
  session.submit("No, always use tabs, not spaces");
  session.say("Next I will correct the status code.", 30_000);
  session.fire("session-end");
}

/** Has the binaries write every stored format on the stage. */
export function writeEverything(place) {
  writeSettings(place);
  writeSessions(place);
  place.hook("prompt", "not JSON");
  place.cli("recall", "login");
  place.cli("recall", "--forget-session", "forgotten");
  writeFileSync(join(STAGE, "export.json"), place.cli("memory", "export").stdout);
  writeFileSync(join(STAGE, "export.md"), place.cli("memory", "export", "--format", "markdown").stdout);
}

if (import.meta.main) {
  const target = join(FIXTURES, VERSION);
  if (existsSync(target)) throw new Error(`${target} exists. Delete it only if ${VERSION} has not been released.`);
  using place = stage();
  writeEverything(place);
  cpSync(STAGE, target, { recursive: true, filter: (path) => !LEFT_OUT.includes(basename(path)) });
  console.log(`Wrote ${target}.`);
}
