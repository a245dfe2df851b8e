import type { Todo } from "../../model/tool.ts";
import type { TranscriptReader } from "../../model/transcript.ts";
import { headOf, jsonlReader, transcriptsUnder } from "../shared/jsonl.ts";
import { sessionsDir, TRANSCRIPT_NAME } from "./paths.ts";
import { EVENT_LOG } from "./records.ts";
import { readTodos } from "./todos.ts";

/** The first prompt, and what hooks said to it, come before the system prompt. */
const HEAD_BYTES = 256 * 1024;
const SYSTEM_PROMPT = /^\{"type":"system\.message".{0,400}/m;

const { read: readLog, seal, stat, tail } = jsonlReader(EVENT_LOG);

/** Each change to the todos gets today's list, since the transcript has only the SQL. */
const read: TranscriptReader["read"] = (path, visit, options) => {
  let todos: Todo[] | undefined;
  return readLog(
    path,
    (entry, position) => {
      if (entry.kind !== "call" || entry.tool.kind !== "todos") return visit(entry, position);
      todos ??= readTodos(path);
      visit({ ...entry, tool: { kind: "todos", todos } }, position);
    },
    options,
  );
};

export const transcript: TranscriptReader = {
  read,
  seal,
  stat,
  tail,
  isScripted: (path) => SYSTEM_PROMPT.exec(headOf(path, HEAD_BYTES))?.[0].includes("running in non-interactive mode"),
  recognises: (_path, head) => /^.*"type": ?"session\.start"/.test(head),
  list: (env) => transcriptsUnder(sessionsDir(env), 1, (name) => name === TRANSCRIPT_NAME),
};
