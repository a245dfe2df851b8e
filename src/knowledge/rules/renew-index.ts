/** Reads the rules from where they are kept, and stores their index. With a home that cannot be written, it lives in memory. */
import type { Stats } from "node:fs";
import { messageOf } from "../../lib/errors.ts";
import { statOf } from "../../lib/files.ts";
import { pause } from "../../lib/pause.ts";
import { isBusy } from "../../lib/sqlite.ts";
import { isStillChanging } from "../../lib/stamp.ts";
import { fingerprint } from "../../lib/text.ts";
import { scopeKeysHere } from "../memory/scopes.ts";
import { type Memories, NO_MEMORIES, readMemories } from "../memory/select.ts";
import { findRuleFiles, readRepositoryRules } from "../team/read.ts";
import { compileRules } from "./compile.ts";
import { encodeBody, encodeFile, type Read } from "./index-file.ts";
import { matcherFor, readInstructions } from "./instructions.ts";
import {
  INDEX_FORMAT,
  type IndexHeader,
  indexPath,
  madeFor,
  type Reader,
  type RuleIndex,
  stampOfSource,
  surroundingsOf,
} from "./rule-index.ts";

/** A file that has just changed cannot be stamped. A short wait is cheaper than compiling again at the next hook. */
const SETTLE_MS = 20;

const isUnsettled = (stats: Stats | undefined): boolean =>
  stats !== undefined && stats.size > 0 && isStillChanging(stats);

interface Compiled
  extends Pick<IndexHeader, "imported" | "cues" | "hasPinned" | "hasMarkers" | "revision" | "layout" | "problems"> {
  body: Buffer;
}

function compile({ workspace, host }: Reader, memories: Memories, files: string[]): Compiled {
  const { team, markers, problems } = readRepositoryRules(workspace.root, files);
  const teamRules = workspace.config["rules.enabled"] ? team : [];
  const { statements, imported } = readInstructions(workspace, memories.rules.length + team.length > 0 ? [host] : []);
  const { parts, rules, postings } = compileRules(memories, teamRules, markers, matcherFor(statements));
  const revision = rules.length > 0 ? fingerprint(parts.digests + parts.pinned) : "";
  return {
    ...encodeBody(parts, rules, postings),
    imported,
    revision,
    problems,
    cues: parts.triggers.length > 0 ? [...new Set(parts.triggers.map(({ cue }) => cue))].join("\n") : undefined,
    hasPinned: parts.pinned.length > 0,
    hasMarkers: markers.length > 0,
  };
}

export async function renewIndex(reader: Reader, stale: RuleIndex | undefined): Promise<RuleIndex> {
  const { workspace, host } = reader;
  const { home, root, env, config } = workspace;
  const { files, folders } = findRuleFiles(root);
  const database = [home.path("memories"), `${home.path("memories")}-wal`];
  const paths = [...database, ...files, ...folders];
  if (paths.map(statOf).some(isUnsettled)) pause(SETTLE_MS);
  // Stamped before they are read, so that a change in between leaves the index stale.
  const found = paths.map((path) => ({ path, stats: statOf(path) }));
  const sources = found.map(({ path, stats }): [string, string] => [path, stampOfSource(stats)]);
  let isSettled = !found.some(({ stats }) => isUnsettled(stats));

  const scopeKeys = scopeKeysHere(workspace);
  let memories = NO_MEMORIES;
  let storeProblem: string | undefined;
  try {
    if (config["memory.enabled"]) memories = await readMemories(workspace, scopeKeys);
  } catch (error) {
    storeProblem = messageOf(error);
    isSettled &&= !isBusy(error);
  }

  const surroundings = (imported: string[]): string =>
    surroundingsOf(scopeKeys, [...host.instructionFiles(root, env), ...imported]);
  const basis = fingerprint(JSON.stringify([memories, sources.slice(database.length)]));
  const old = stale?.header;
  const holds = old?.basis === basis && old.surroundings === surroundings(old.imported);
  const kept = holds ? stale?.bytes((read) => read(0, old.bodyBytes)) : undefined;
  const { body, ...compiled }: Compiled = old && kept ? { ...old, body: kept } : compile(reader, memories, files);
  const header: IndexHeader = {
    v: INDEX_FORMAT,
    ...compiled,
    madeFor: madeFor(reader),
    sources,
    surroundings: surroundings(compiled.imported),
    basis,
    bodyBytes: body.length,
    store: memories.store,
    storeProblem,
  };
  try {
    if (isSettled) home.write(indexPath(reader), encodeFile(header, body));
  } catch {
    // An unwritable home is reported by whatever has real data to store.
  }
  const read: Read = (start, end, into) =>
    into ? into.subarray(0, body.copy(into, 0, start, end)) : body.subarray(start, end);
  return { header, bytes: (use) => use(read) };
}
