// Run by "deno task test", and from library.test.ts.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { foldSnapshot, lines, readFill, runHook } from "../../mod.ts";
import * as claudeCode from "../../src/hosts/claude-code/synthetic.ts";
import * as codexCli from "../../src/hosts/codex-cli/synthetic.ts";
import * as geminiCli from "../../src/hosts/gemini-cli/synthetic.ts";

const HOSTS = { "claude-code": claudeCode, "codex-cli": codexCli, "gemini-cli": geminiCli };

for (const [host, { syntheticSession, shellCall }] of Object.entries(HOSTS)) {
  Deno.test(`${host}: a session is read and a hook answered, and nothing is stored`, async () => {
    assert.equal("Bun" in globalThis, false);
    const cwd = mkdtempSync(join(tmpdir(), "tidemark-"));
    try {
      const env = { HOME: cwd };
      const session = syntheticSession({ id: "s1", cwd, transcript: join(cwd, "session.jsonl") });
      session.prompt("Fix the login redirect loop");
      session.shell("npm test", { exit: 1, output: "FAIL login", tokens: 90_000 });

      assert.equal(readFill(session.transcript, { cwd, env }).tokens, 90_000);
      assert.equal(foldSnapshot(session.transcript, { cwd, env }).failing[0].command, "npm test");
      const run = ({ event, fill, snapshot }) => {
        const text = `${event.tool.command} at ${fill().tokens} for ${snapshot().goal}`;
        return { refusal: { tag: "no", budget: 50, reason: "always", sections: [lines(text)] } };
      };
      const payload = session.payload("pre-tool", shellCall("make deploy"));
      const output = await runHook({ hook: "pre-tool", host, payload, env, features: [{ name: "no", run }] });
      assert.match(output, /"deny"/);
      assert.match(output, /make deploy at 90000 for Fix the login redirect loop/);
      assert.deepEqual(readdirSync(cwd), ["session.jsonl"]);
    } finally {
      rmSync(cwd, { recursive: true });
    }
  });
}
