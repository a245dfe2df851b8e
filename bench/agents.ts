/** Made-up sessions of each agent, kept where that agent keeps them. */

import { join } from "node:path";
import type { SyntheticSession } from "../src/hosts/shared/synthetic.ts";
import { SYNTHETIC, type SyntheticHost } from "../src/hosts/synthetic.ts";
import type { Json } from "../src/lib/json.ts";

export type Writer = SyntheticSession;
export type CallKind = "shell" | "edit" | "read" | "other";

interface Agent {
  /** Under the home, with `ID` for the session's. */
  transcript: string;
  /** Its tool that reads a file, and the field for the path. Without one it reads through the shell. */
  read?: [tool: string, field: string];
  /** What it adds to a hook's payload after a command. */
  response?: Json;
}

const OUTPUT = "ok\n".repeat(300);

const AGENTS: Record<string, Agent> & Record<SyntheticHost, Agent> = {
  "claude-code": {
    transcript: ".claude/projects/project/ID.jsonl",
    read: ["Read", "file_path"],
    response: { tool_response: { stdout: OUTPUT } },
  },
  "codex-cli": { transcript: ".codex/sessions/2026/01/01/rollout-ID.jsonl", response: { tool_response: OUTPUT } },
  "gemini-cli": {
    transcript: ".gemini/tmp/project/chats/session-ID.jsonl",
    read: ["read_file", "file_path"],
    response: { tool_response: { llmContent: `Output: ${OUTPUT}` } },
  },
  opencode: {
    transcript: ".local/share/opencode/opencode.db",
    read: ["read", "filePath"],
    response: { tool_response: OUTPUT, exit_code: 0 },
  },
  "copilot-cli": {
    transcript: ".copilot/session-state/ID/events.jsonl",
    read: ["view", "path"],
    response: { toolResult: { textResultForLlm: `${OUTPUT}\n<shellId: 0 completed with exit code 0>` } },
  },
  "qwen-code": {
    transcript: ".qwen/projects/project/chats/ID.jsonl",
    read: ["read_file", "file_path"],
    response: { tool_response: { llmContent: `Output: ${OUTPUT}\nError: (none)\nExit Code: 0` } },
  },
};

export function writerFor(host: SyntheticHost, home: string, cwd: string, id: string): Writer {
  const transcript = join(home, AGENTS[host].transcript.replace("ID", id));
  return SYNTHETIC[host].syntheticSession({ id, cwd, transcript });
}

let calls = 0;

/** Writes a new reply with a new fill, as in a real turn, and returns its call's part of a payload. */
export function nextCall(writer: Writer, host: SyntheticHost, kind: CallKind): Json {
  const tokens = 90_000 + ++calls;
  const path = join(writer.cwd, "src/index.ts");
  const { read, response } = AGENTS[host];
  const shell = (command: string): Json => ({ ...writer.shell(command, { output: OUTPUT, tokens }), ...response });
  if (kind === "shell") return shell("git status --short && npm test 2>&1 | tail -20");
  if (kind === "edit") return writer.edit(path, tokens);
  if (kind === "other") return writer.tool("web_search", { query: "retry with a timeout" }, { tokens });
  return read ? writer.tool(read[0], { [read[1]]: path }, { output: OUTPUT, tokens }) : shell(`cat ${path}`);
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
