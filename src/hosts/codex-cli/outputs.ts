import { asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import { scalarText } from "../shared/payload.ts";

export interface CommandResult {
  output: string;
  exitCode?: number;
  /** The command is still running, under this id. */
  process?: string;
}

export function exitCodeOf(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

/** A command's result in code mode. */
function scriptedOutcome({ output, exit_code, session_id }: Json): CommandResult | undefined {
  if (exit_code === undefined && session_id === undefined) return undefined;
  const exitCode = exitCodeOf(exit_code);
  return {
    output: asString(output) ?? "",
    exitCode,
    process: exitCode === undefined ? scalarText(session_id) : undefined,
  };
}

/** What the model was told of a command or a patch: JSON in early versions, later some lines of header and then the output. */
export function outcomeOf(text: string): CommandResult {
  const wrapped = text.startsWith("{") ? parseObject(text) : undefined;
  if (wrapped)
    return (
      scriptedOutcome(wrapped) ?? {
        output: asString(wrapped.output) ?? "",
        exitCode: exitCodeOf(asObject(wrapped.metadata).exit_code),
      }
    );
  const body = text.indexOf("\nOutput:");
  if (body === -1) return { output: text };
  const [, code, process] =
    /^(?:(?:Exit code:|Process exited with code) (-?\d+)|Process running with session ID (\w+))$/m.exec(
      text.slice(0, body),
    ) ?? [];
  return { output: text.slice(body + "\nOutput:\n".length), exitCode: code ? Number(code) : undefined, process };
}
