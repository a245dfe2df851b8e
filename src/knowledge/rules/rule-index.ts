/** One compiled index of rules for each worktree and agent. While its sources are unchanged, no database is opened. */

import type { Stats } from "node:fs";
import { statOf, withFile } from "../../lib/files.ts";
import { parseObject } from "../../lib/json.ts";
import { stampOf } from "../../lib/stamp.ts";
import { fingerprint } from "../../lib/text.ts";
import { VERSION } from "../../lib/version.ts";
import type { Host } from "../../model/host.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { decodeBody, headerBytes, type IndexBody, type Layout, type Read } from "./index-file.ts";

export const INDEX_FORMAT = 1;

export interface IndexHeader {
  v: typeof INDEX_FORMAT;
  /** The release, the place and the settings that it was compiled for. */
  madeFor: string;
  /** Files and folders with their stamps. Every hook checks these. */
  sources: [path: string, stamp: string][];
  /** A digest of the scopes and of the agent's instruction files, which only the start of a session checks. */
  surroundings: string;
  /** The files that those instruction files pull in. */
  imported: string[];
  /** A digest of all that went into the body. The database is often written to with no change of any rule. */
  basis: string;
  /** A digest of the rules' wordings and pins; empty when there are none. */
  revision: string;
  /** The triggers' cues, one a line: far quicker to read than JSON. */
  cues?: string;
  hasPinned: boolean;
  hasMarkers: boolean;
  layout: Layout;
  bodyBytes: number;
  /** Faults in the repository's files. */
  problems: string[];
  /** The identity of the memory store, if one was read. */
  store?: string;
  /** Why the memories are missing from it. */
  storeProblem?: string;
}

export interface RuleIndex {
  header: IndexHeader;
  /** Undefined if another process has replaced the file since its header was read. */
  bytes<T>(use: (read: Read) => T): T | undefined;
}

export interface Reader {
  workspace: Workspace;
  host: Host;
}

export function withBody<T>({ header, bytes }: RuleIndex, use: (body: IndexBody) => T): T | undefined {
  return bytes((read) => use(decodeBody(header.layout, read)));
}

export function indexPath({ workspace: { home, root }, host }: Reader): string {
  return home.path("cache", `rules-${fingerprint(`${host.name} ${root}`)}.index`);
}

export function madeFor({ workspace: { config, root }, host }: Reader): string {
  return `${VERSION} ${host.name} ${config["memory.enabled"]} ${config["rules.enabled"]} ${root}`;
}

/** An empty file counts as none, since every reader of the database leaves an empty log behind. */
export function stampOfSource(stats: Stats | undefined): string {
  return stats && (stats.size > 0 || !stats.isFile()) ? stampOf(stats) : "";
}

export function readStoredIndex(reader: Reader): RuleIndex | undefined {
  const path = indexPath(reader);
  try {
    return withFile(path, ({ read, size, modified }): RuleIndex | undefined => {
      const line = headerBytes(read, size);
      const header = parseObject(line) as IndexHeader | undefined;
      const body = line.length + 1;
      if (header?.v !== INDEX_FORMAT || header.madeFor !== madeFor(reader) || body + header.bodyBytes !== size)
        return undefined;
      const bytes: RuleIndex["bytes"] = (use) =>
        withFile(path, (file) =>
          file.modified === modified && file.size === size
            ? use((start, end, into) => file.read(body + start, body + end, into))
            : undefined,
        );
      return { header, bytes };
    });
  } catch {
    // Whatever is in its place, the index can be compiled again.
    return undefined;
  }
}

export function isCurrent({ header }: RuleIndex): boolean {
  return header.sources.every(([path, stamp]) => stampOfSource(statOf(path)) === stamp);
}

export function surroundingsOf(scopeKeys: string[], instructionFiles: string[]): string {
  return fingerprint([...scopeKeys, ...instructionFiles.map((path) => path + stampOfSource(statOf(path)))].join());
}
