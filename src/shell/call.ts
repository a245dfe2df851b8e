/** A tool call, reduced to what guards look at. */

import { lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { canonicalPath, statOf } from "../lib/files.ts";
import type { ToolCall } from "../model/tool.ts";
import { type Arguments, readArguments } from "./arguments.ts";
import { type Invocation, invocationsOf } from "./invocations.ts";
import { type Write, writesOf } from "./writes.ts";

export interface Call {
  commands: (Invocation & { parsed: Arguments })[];
  writes: Write[];
  cwd: string;
  userHome: string;
}

export function readCall(tool: ToolCall, cwd: string, userHome: string): Call {
  const call: Call = { commands: [], writes: [], cwd, userHome };
  if (tool.kind === "write") call.writes = tool.paths.map((path) => ({ path: resolve(cwd, path), removes: false }));
  if (tool.kind !== "shell") return call;
  for (const invocation of invocationsOf(tool.command, { cwd, userHome })) {
    const parsed = readArguments(invocation.program, invocation.args);
    call.commands.push({ ...invocation, parsed });
    for (const write of writesOf(invocation, parsed, userHome)) call.writes.push(write);
  }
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
