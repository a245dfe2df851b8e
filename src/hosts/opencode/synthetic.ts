/** Writes a database as OpenCode does, and payloads as the plugin does, for the benchmark and the tests. */

import { Database } from "bun:sqlite";
import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Json } from "../../lib/json.ts";
import { commonPayload } from "../shared/payload.ts";
import type { SyntheticSession as Common, SyntheticOptions } from "../shared/synthetic.ts";
import { EVENTS } from "./host.ts";
import { splitTranscriptPath, transcriptPath } from "./paths.ts";

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = OFF;
  CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, version TEXT, time_created INTEGER,
    revert TEXT, permission TEXT);
  CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT);
  CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, data TEXT);
  CREATE INDEX IF NOT EXISTS message_session ON message (session_id, time_created, id);
  CREATE INDEX IF NOT EXISTS part_message ON part (message_id, id);`;

export interface SyntheticSession extends Omit<Common, "record"> {
  /** Adds a message, or with the id that it returned, replaces it and its parts. */
  record(info: Json, parts?: Json[], id?: string): string;
  close(): void;
}

export function shellCall(command: string): Json {
  return { tool_name: "bash", tool_input: { command } };
}

/** `transcript` is the database; the one that comes back also names the session. The model has a 200k window. */
export function syntheticSession(options: SyntheticOptions & { parent?: string }): SyntheticSession {
  const { id, cwd, parent = null, model = "claude-sonnet-4-6", now = Date.now } = options;
  const { database } = splitTranscriptPath(options.transcript);
  const transcript = transcriptPath(database, id);
  mkdirSync(dirname(database), { recursive: true });
  const db = new Database(database);
  db.run(SCHEMA);
  db.run("INSERT OR IGNORE INTO session VALUES (?, ?, ?, '1.19.5', ?, NULL, NULL)", [id, parent, cwd, now()]);
  const prompts: string[] = [];
  let time = 0;
  let fill: number | undefined;

  const record: SyntheticSession["record"] = (info, parts = [], known) => {
    time = Math.max(time + 1, now());
    const messageId = known ?? `msg_${time}_${id}`;
    const upsert = "INSERT INTO message VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET time_updated = ?4, data = ?5";
    db.query(upsert).run(messageId, id, time, now(), JSON.stringify(info));
    for (const [index, part] of parts.entries()) {
      const partId = `prt_${messageId}_${String(index).padStart(3, "0")}`;
      db.query("INSERT OR REPLACE INTO part VALUES (?, ?, ?, ?)").run(partId, messageId, id, JSON.stringify(part));
    }
    return messageId;
  };
  function reply(part: Json, total = fill ?? 20_000, more: Json = {}): void {
    fill = total;
    const tokens = { total, input: 3, output: 40, cache: { read: Math.max(0, total - 43), write: 0 } };
    const finish = part.type === "tool" ? "tool-calls" : "stop";
    record({ role: "assistant", modelID: model, tokens, time: { completed: now() }, finish, ...more }, [part]);
  }
  function call(name: string, input: Json, state: Json, tokens?: number): Json {
    reply({ type: "tool", tool: name, state: { status: "completed", input, ...state } }, tokens);
    return { tool_name: name, tool_input: input };
  }
  const tool: SyntheticSession["tool"] = (name, input, { output = "", failed, tokens } = {}) =>
    call(name, input, failed ? { status: "error", error: output } : { output }, tokens);

  return {
    ...options,
    transcript,
    record,
    tool,
    prompt(text) {
      const undone =
        "SELECT time_created FROM message WHERE id = (SELECT json_extract(revert, '$.messageID') FROM session WHERE id = ?1)";
      db.run(`DELETE FROM message WHERE session_id = ?1 AND time_created >= (${undone})`, [id]);
      db.run("UPDATE session SET revert = NULL WHERE id = ?", [id]);
      prompts.push(record({ role: "user" }, [{ type: "text", text }]));
    },
    rewind(count = 1) {
      db.run("UPDATE session SET revert = ? WHERE id = ?", [
        JSON.stringify({ messageID: prompts.splice(-count)[0] }),
        id,
      ]);
    },
    say: (text, tokens) => reply({ type: "text", text }, tokens),
    edit: (path, tokens) => tool("edit", { filePath: resolve(cwd, path) }, { tokens }),
    shell: (command, { exit = 0, output = "", tokens } = {}) =>
      call("bash", { command }, { output, metadata: { exit } }, tokens),
    todos: (todos) => tool("todowrite", { todos: todos.map(({ text, status }) => ({ content: text, status })) }),
    compact(trigger = "auto") {
      record({ role: "user" }, [{ type: "compaction", auto: trigger === "auto" }]);
      reply({ type: "text", text: "A summary of the work so far." }, fill, { summary: true });
      fill = undefined;
    },
    payload: (hook, fields) => ({
      ...commonPayload(EVENTS[hook]?.[0], id, transcript, cwd),
      reported: { model, tokens: fill, limit: { context: 200_000, output: 32_000 } },
      ...fields,
    }),
    close: () => db.close(),
  };
}
