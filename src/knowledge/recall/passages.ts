/** Turns a transcript's entries into the short, redacted passages that recall can find. */

import { resolve } from "node:path";
import { excerpt } from "../../lib/excerpt.ts";
import { pathWithin } from "../../lib/files.ts";
import { redact, withoutPrivate } from "../../lib/redact.ts";
import { oneLine, stripColour } from "../../lib/text.ts";
import type { Entry } from "../../model/transcript.ts";
import { readCall } from "../../shell/call.ts";
import { decisiveLine } from "../../shell/output.ts";
import { resultOfLine } from "../../shell/results.ts";
import { printsSecret } from "../../shell/secret-output.ts";
import type { PassageKind } from "./passage-id.ts";

export interface Passage {
  kind: PassageKind;
  text: string;
}

interface Running {
  command: string;
  printsSecret: boolean;
}

/** What one read hands to the next. */
export interface Carried {
  /** Commands that have no result yet, by call. */
  running: Record<string, Running>;
  /** The files touched since the last prompt, so that forty edits of one file make one passage. */
  touched: string[];
}

const PASSAGE_LENGTH = 1200;
const MAX_COMMAND_LENGTH = 600;
const MAX_LINE_LENGTH = 240;
const MAX_RUNNING = 32;
const MAX_TOUCHED = 200;

/** Colour codes would stick to the next word, and no control character may reach the user's terminal. */
function storable(text: string, max: number): string {
  const plain = text.includes("\u001b") ? stripColour(text) : text;
  return excerpt(plain, max).replace(/[^ -~\u00a0-\uffff]+/g, " ");
}

/** Cuts at the end of a sentence where there is one, so that words which belong together stay together. */
function inPieces(kind: PassageKind, message: string): Passage[] {
  const pieces: Passage[] = [];
  for (let rest = storable(message, Infinity).trim(); rest !== ""; ) {
    const breaks = [rest.lastIndexOf(". ", PASSAGE_LENGTH) + 1, rest.lastIndexOf(" ", PASSAGE_LENGTH)];
    const end =
      rest.length <= PASSAGE_LENGTH ? rest.length : (breaks.find((at) => at > PASSAGE_LENGTH / 2) ?? PASSAGE_LENGTH);
    pieces.push({ kind, text: rest.slice(0, end).toWellFormed() });
    rest = rest.slice(end).trimStart();
  }
  return pieces;
}

function outcomeOf({ command, printsSecret }: Running, result: Extract<Entry, { kind: "result" }>): string {
  const { ok, exitCode } = result;
  if (exitCode === undefined) return ok ? "started" : "did not finish";
  const { output } = result;
  const failed = resultOfLine(readCall({ kind: "shell", command }, "/", "/"), { exitCode, output }) === "failed";
  const shown = printsSecret ? "" : withoutPrivate(output).trimEnd();
  // The line before the last may be what marks it as a secret.
  const lastLine = (): string | undefined => redact(shown.split("\n").slice(-2).join("\n")).split("\n").at(-1);
  const line = storable((failed ? decisiveLine(shown) : lastLine()) ?? "", MAX_LINE_LENGTH);
  const verdict = exitCode === 0 ? (failed ? "failed" : "ok") : `${failed ? "failed, " : ""}exit ${exitCode}`;
  return line ? `${verdict}: ${line}` : verdict;
}

function touches(kind: "edit" | "read", paths: string[], carried: Carried, cwd: string, root: string): Passage[] {
  return paths.flatMap((path) => {
    const absolute = resolve(cwd, path);
    const text = storable(pathWithin(root, absolute) || absolute, MAX_COMMAND_LENGTH);
    if (carried.touched.includes(`${kind} ${text}`)) return [];
    carried.touched = [...carried.touched.slice(-MAX_TOUCHED), `${kind} ${text}`];
    return { kind, text };
  });
}

/** Changes `carried` in place. */
export function passagesOf(entry: Entry, carried: Carried, place: { cwd: string; root: string }): Passage[] {
  switch (entry.kind) {
    case "prompt":
      carried.touched = [];
      return inPieces("prompt", entry.text);
    case "choice":
      return inPieces("prompt", `${entry.question} → ${entry.answer}`);
    case "answer":
    case "plan":
      return inPieces("answer", entry.text);
    case "report":
      return inPieces("answer", `${entry.description}: ${entry.text}`);
    case "call": {
      const { tool } = entry;
      if (tool.kind === "write" || tool.kind === "read")
        return touches(tool.kind === "write" ? "edit" : "read", tool.paths, carried, place.cwd, place.root);
      // A search must not find itself.
      if (tool.kind !== "shell" || oneLine(tool.command).includes("tidemark recall")) return [];
      const call = { command: storable(tool.command, MAX_COMMAND_LENGTH), printsSecret: printsSecret(tool.command) };
      const running = [...Object.entries(carried.running), [entry.id, call]];
      carried.running = Object.fromEntries(running.slice(-MAX_RUNNING));
      return [];
    }
    case "result": {
      const call = Object.hasOwn(carried.running, entry.id) ? carried.running[entry.id] : undefined;
      if (!call) return [];
      delete carried.running[entry.id];
      return [{ kind: "command", text: `${call.command} → ${outcomeOf(call, entry)}` }];
    }
    default:
      return [];
  }
}

/** A stored passage as today's rules would have stored it, as far as that can be told without its transcript. */
export function redactedAgain({ kind, text }: Passage): string {
  const [, command = "", verdict] =
    (kind === "command" && /^(.*?) → (ok|failed|(?:failed, )?exit -?\d+): /.exec(text)) || [];
  return redact(verdict && printsSecret(command) ? `${command} → ${verdict}` : text);
}
