import { UserError } from "../lib/errors.ts";
import { readText } from "../lib/files.ts";
import type { Json } from "../lib/json.ts";
import { parseDocument } from "./document.ts";
import { interpret } from "./interpret.ts";
import type { Workflow } from "./workflow.ts";

/** Throws a `UserError` with the line and the cause. */
export function readDocument(path: string): Json {
  const text = readText(path);
  if (text === undefined) throw new UserError(`${path}: no such file. "tidemark workflow init" writes one.`);
  return parseDocument(text, path);
}

export function readWorkflow(path: string): Workflow {
  return interpret(readDocument(path));
}
