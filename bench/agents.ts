/** Made-up sessions of each agent, kept where that agent keeps them. */

import { join } from "node:path";
import { SYNTHETIC, type SyntheticHost } from "../src/hosts/synthetic.ts";
import type { Json } from "../src/lib/json.ts";
import type { HookName } from "../src/model/hooks.ts";

export interface Writer {
  transcript: string;
  prompt(text: string): unknown;
  say(text: string, tokens?: number): unknown;
  edit(path: string, tokens?: number): Json;
  shell(command: string, result?: { exit?: number; output?: string; tokens?: number }): Json;
  compact(): unknown;
  payload(hook: HookName, fields?: Json): Json;
}

export function writerFor(host: SyntheticHost, home: string, cwd: string, id: string): Writer {
  const paths: Record<SyntheticHost, string> = {
    "claude-code": `.claude/projects/project/${id}.jsonl`,
    "codex-cli": `.codex/sessions/2026/01/01/rollout-${id}.jsonl`,
    "gemini-cli": `.gemini/tmp/project/chats/session-${id}.jsonl`,
    opencode: ".local/share/opencode/opencode.db",
    "copilot-cli": `.copilot/session-state/${id}/events.jsonl`,
  };
  return SYNTHETIC[host].syntheticSession({ id, cwd, transcript: join(home, paths[host]) });
}

const OUTPUT_LINE = '  const reply = await client.post("/orders", { id, lines });\t// retried twice\n';
const ANSWER =
  "I traced the **retry** to `client.ts`, where the timeout is reset on each attempt. Next I will add a test for it. ";

/** One prompt and the work on it: about 60 KB, most of it tool output, as in real transcripts. Returns the bytes of text. */
export function writeTurn(writer: Writer, turn: number, outputScale = 1): number {
  let bytes = 0;
  const shell = (command: string, lines: number, exit = 0): void => {
    const output =
      OUTPUT_LINE.repeat(lines * outputScale) + (exit ? "FAIL orders.test.ts: expected 2 calls, got 3" : "");
    bytes += output.length;
    writer.shell(command, { output, exit, tokens: 60_000 });
  };
  writer.prompt(`Fix the retry logic in module ${turn} of the order service. Don't change the public API.`);
  for (let step = 0; step < 3; step++) {
    shell(`cat src/orders/module-${turn}-${step}.ts`, 160);
    writer.say(ANSWER.repeat(2));
    writer.edit(`src/orders/module-${turn % 40}-${step}.ts`);
    shell("npm test 2>&1 | tail -40", 40, step === 0 ? 1 : 0);
  }
  writer.say(ANSWER.repeat(6));
  return bytes;
}
