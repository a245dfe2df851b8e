/** Reads a rollout with the history that it takes over from other files. Positions are those of its own file. */
import { statOf } from "../../lib/files.ts";
import { asCount, asObject, parseObject } from "../../lib/json.ts";
import {
  type Cursor,
  type Entry,
  type Tail,
  type TranscriptReader,
  type TranscriptRef,
  undoneBy,
} from "../../model/transcript.ts";
import { readEntries, readRewinds, readTail, sealOf } from "../shared/jsonl.ts";
import { allRollouts, basesOf, bySession, earlierFiles, headerOf, packedFile, withRollout } from "./files.ts";
import { configDir } from "./paths.ts";
import { ROLLOUT, recognises } from "./records.ts";

type Read = TranscriptReader["read"];

/** A compressed file ends at its compressed size, and is read in one go. */
function stat(path: string): TranscriptRef | undefined {
  const stats = statOf(path) ?? statOf(packedFile(path) ?? path);
  return stats && { path, end: stats.size, modified: stats.mtimeMs };
}

const readOwn: Read = (path, visit, options = {}) => {
  const stay = { position: 0, state: {}, ...options.from, done: true };
  if (!packedFile(path)) return withRollout(path, (file) => readEntries(ROLLOUT, file, visit, options)) ?? stay;
  const end = stat(path)?.end ?? 0;
  if (stay.position === end) return stay;
  const read = withRollout(path, (file) => {
    const undone = undoneBy(readRewinds(ROLLOUT, file, 0, [], Infinity).rewinds);
    return readEntries(ROLLOUT, file, visit, { from: options.from, want: options.want, undone });
  });
  return { ...stay, ...read, position: end };
};

/** The bases come first, all at position 0. `state.bases` says how far they have been read. */
const read: Read = (path, visit, options = {}) => {
  if (options.from?.position) return readOwn(path, visit, options);
  let { bases: progress, ...state } = options.from?.state ?? {};
  const bases = basesOf(path);
  const resumeAt = asCount(asObject(progress).index) ?? 0;
  // A base's header names the session that this one was forked from.
  const visitBase = (entry: Entry): void => visit(entry.kind === "session" ? { ...entry, id: undefined } : entry, 0);
  for (const [index, base] of bases.entries()) {
    if (index < resumeAt) continue;
    const from: Cursor = { position: (index === resumeAt && asCount(asObject(progress).position)) || 0, state };
    const deadline = packedFile(base.path) ? undefined : options.deadline;
    const stop = withRollout(base.path, (file) =>
      readEntries(ROLLOUT, file, visitBase, { from, want: options.want, deadline, until: base.end }),
    );
    state = stop?.state ?? state;
    if (stop?.done === false)
      return { position: 0, state: { ...state, bases: { index, position: stop.position } }, done: false };
  }
  if (bases.length > 0) state = { ...state, opened: undefined, bases: { index: bases.length } };
  return readOwn(path, visit, { ...options, from: { position: 0, state } });
};

/** Until its first reply, a rewound or forked session is as full as its base was. */
function tail(path: string): Tail | undefined {
  const own = withRollout(path, (file) => readTail(ROLLOUT, file));
  if (!own || own.usage || own.compacted) return own;
  for (const { path: base, end } of basesOf(path).reverse()) {
    const { usage, compacted } =
      withRollout(base, (file) => readTail(ROLLOUT, { ...file, size: Math.min(file.size, end) })) ?? {};
    if (usage || compacted) return { ...own, usage, compacted };
  }
  return own;
}

/** The SDK runs `exec` too, under a name of its own. */
function isScripted(path: string): boolean | undefined {
  const header = parseObject(headerOf(path) ?? "");
  const { source, originator } = asObject(header?.payload);
  return header && (originator === undefined ? source === "exec" : originator === "codex_exec");
}

/** A file that cannot be read stays in the list, so that whoever reads it reports it. */
function isSubagents(path: string): boolean {
  try {
    return /"source": ?\{ ?"subagent"/.test(headerOf(path)?.toString("latin1", 0, 4096) ?? "");
  } catch {
    return false;
  }
}

export const transcript: TranscriptReader = {
  read,
  tail,
  stat,
  isScripted,
  recognises,
  replaces: earlierFiles,
  rewinds: (path, from, known, deadline) =>
    packedFile(path) ? undefined : withRollout(path, (file) => readRewinds(ROLLOUT, file, from, known, deadline)),
  seal: (path, cursor) => (packedFile(path) ? `packed ${stat(path)?.end}` : sealOf(path, cursor)),
  list: (env) =>
    bySession(allRollouts(configDir(env))).flatMap((files) => {
      const ref = stat(files.at(-1) ?? "");
      return ref && !isSubagents(ref.path) ? { ...ref, replaces: files.slice(0, -1) } : [];
    }),
};
