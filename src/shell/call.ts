/** A tool call, reduced to what guards look at. */

import { lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { canonicalPath, statOf } from "../lib/files.ts";
import type { ToolCall } from "../model/tool.ts";
import { type Arguments, readArguments } from "./arguments.ts";
import { type Invocation, nativePath, stepsOf } from "./invocations.ts";
import type { Mark } from "./parse.ts";
import { type Write, writesOf } from "./writes.ts";

/** The rest of a longer command line is not read. */
export const MAX_COMMAND_LENGTH = 250_000;

export interface Command extends Invocation {
  parsed: Arguments;
  writes: Write[];
}

export interface Call {
  commands: Command[];
  /** The same commands, with the marks that join them. */
  steps: (Command | Mark)[];
  writes: Write[];
  /** Where the call starts. */
  cwd: string;
  userHome: string;
}

export function readCall(tool: ToolCall, sessionCwd: string, userHome: string): Call {
  const cwd = tool.kind === "shell" && tool.folder ? resolve(sessionCwd, tool.folder) : sessionCwd;
  const call: Call = { commands: [], steps: [], writes: [], cwd, userHome };
  if (tool.kind === "write") {
    const edits = Map.groupBy(tool.edits ?? [], ({ path }) => path);
    call.writes = tool.paths.map((path) => ({
      path: resolve(cwd, nativePath(path)),
      removes: false,
      edits: edits.get(path),
    }));
  }
  if (tool.kind !== "shell") return call;
  call.steps = stepsOf(tool.command.slice(0, MAX_COMMAND_LENGTH), call, tool.syntax).map((step) => {
    if (typeof step === "string") return step;
    const parsed = readArguments(step.program, step.args);
    const command = Object.assign(step, { parsed, writes: writesOf(step, parsed, userHome) });
    call.commands.push(command);
    for (const write of command.writes) call.writes.push(write);
    return command;
  });
  return call;
}

export function isAck({ program, args }: Invocation): boolean {
  return program === "tidemark" && args[0] === "ack";
}

const MAX_NEW_FOLDERS = 32;
const MAX_FOLLOWED_WRITES = 200;

function danglingTarget(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Where a write to `path` would land once links are followed. The file need not exist. */
export function landingPath(path: string): string {
  let [known, rest] = [path, ""];
  for (let depth = 0; depth < MAX_NEW_FOLDERS; depth++) {
    if (statOf(known)) return join(canonicalPath(known), rest);
    const target = danglingTarget(known);
    if (target !== undefined) known = resolve(dirname(known), target);
    else [known, rest] = [dirname(known), join(basename(known), rest)];
  }
  return path;
}

/** Adds each write again under its real name, where a link leads to it. */
export function followLinks(call: Call): Call {
  const linked = call.writes.slice(0, MAX_FOLLOWED_WRITES).flatMap((write) => {
    // Removing a link leaves its target alone.
    const path = write.removes ? join(landingPath(dirname(write.path)), basename(write.path)) : landingPath(write.path);
    return path === write.path ? [] : { ...write, path };
  });
  return { ...call, writes: [...call.writes, ...linked] };
}
