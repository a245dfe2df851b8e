/** Export, import and restore. JSON carries everything in the store but `mine`'s place in each transcript. */
import { messageOf, UserError } from "../../lib/errors.ts";
import type { Json } from "../../lib/json.ts";
import { guardFrom } from "../guards/file.ts";
import { Entry, EXPORT_VERSION, type Export, parseExport } from "../memory/export-format.ts";
import { type Memory, ruleText, scopeKey } from "../memory/memory.ts";
import { versionOf } from "../memory/merge.ts";
import { rulePaths } from "../memory/paths.ts";
import { place } from "../memory/placement.ts";
import { adoptCopies, type Copy, copiesOfLostStores, identityOf, listCopies } from "../memory/store/copies.ts";
import { FORGOTTEN, forgottenUidsOf, hashesOf } from "../memory/store/hashes.ts";
import { selectMemories } from "../memory/store/rows.ts";
import { type Store, withCopyOfStore } from "../memory/store/store.ts";
import { derivedUid } from "../memory/store/uid.ts";
import { keptGuards, readPersonalGuards, unlinkedTable } from "./linked-guards.ts";
import { fromMarkdown } from "./markdown.ts";
import { forgetAsThey, type Incoming, mergeMemories } from "./merge.ts";
import { exportOwnGuards, mergeOwnGuards } from "./own-guards.ts";

export interface Imported {
  imported: number;
  /** Those that brought nothing new. */
  skipped: number;
  /** Known memories that took a later change. */
  updated: number;
  /** Memories that went, because the other machine had forgotten them. */
  forgotten: number;
  /** Of the skipped, those that were forgotten here. */
  forgotten_here: number;
  /** Guards without a memory that came or went. */
  guards: number;
  /** Of the imported, those whose meaning is in doubt. They wait for review. */
  doubtful: Pick<Memory, "id" | "text">[];
  /** What a Markdown file says, but could not be stored. */
  left_out: { line: number; reason: string }[];
}

export function exportMemories(store: Store): Export & { version: number } {
  const read = (): Export & { version: number } => {
    const file = readPersonalGuards(store);
    const memories = selectMemories(store, "ORDER BY id").map((memory) => {
      const guards = keptGuards(store, memory, file);
      return { ...versionOf(store, memory), guards: guards.changed_at ? guards : undefined };
    });
    return { version: EXPORT_VERSION, memories, forgotten: hashesOf(store, FORGOTTEN), guards: exportOwnGuards(store) };
  };
  return store.db.transaction(read);
}

const checkedTable = (table: Json): Json => unlinkedTable(guardFrom(table, "personal"));

/** Fills in what an entry leaves out. Throws if it cannot be stored. */
function incomingOf(store: Store, entry: Entry, uids: Set<string>, toReview: boolean): Incoming {
  const now = new Date().toISOString();
  const placed = place(store, { scope: entry.scope, language: entry.language ?? undefined });
  const placement = { ...placed, project: entry.project ?? placed.project };
  const uid =
    entry.uid ?? derivedUid(entry.text.trim(), scopeKey(placement), (each) => entry.id !== undefined && uids.has(each));
  uids.add(uid);
  const waits = toReview && entry.status === "approved";
  return {
    confidence: 1,
    times_shown: 0,
    times_repeated: 0,
    created_at: now,
    approved_at: entry.status === "approved" ? now : null,
    said_at: now,
    reworded: false,
    ...entry,
    ...placement,
    ...(waits && {
      status: "pending",
      source: "import",
      approved_at: null,
      changed: { ...entry.changed, status: undefined },
    }),
    id: entry.id ?? 0,
    uid,
    text: ruleText(entry.text),
    paths: rulePaths(entry.paths, store.workspace.root),
    guards: entry.guards && { ...entry.guards, tables: entry.guards.tables.map(checkedTable) },
    onlyIfNew: toReview || entry.uid === undefined,
  };
}

/** All or nothing: every entry is checked before anything changes. */
function importExport(store: Store, name: string, file: Export, toReview: boolean): Imported {
  const checked = <T>(where: string, check: () => T): T => {
    try {
      return check();
    } catch (cause) {
      throw new UserError(`${name}: ${where}: ${messageOf(cause)} Nothing was imported.`, { cause });
    }
  };
  const uids = new Set<string>();
  const incoming: Incoming[] = [];
  // Of two with the same words, the approved one gets the plain uid, as in a migration.
  for (const isApproved of [true, false]) {
    for (const [index, entry] of file.memories.entries()) {
      if ((entry.status === "approved") === isApproved)
        incoming[index] = checked(`memories[${index}]`, () => incomingOf(store, entry, uids, toReview));
    }
  }
  for (const [index, { table }] of file.guards.entries())
    checked(`guards[${index}]`, () => table && checkedTable(table));

  const alive = new Set(incoming.flatMap(({ marks }) => marks));
  const isOld =
    file.memories.every(({ uid }) => uid === undefined) && !file.forgotten.some((hash) => hash.startsWith("uid:"));
  const hashes = toReview
    ? file.forgotten.filter((hash) => !hash.startsWith("uid:"))
    : [...file.forgotten, ...(isOld ? forgottenUidsOf(file.forgotten.filter((hash) => !alive.has(hash))) : [])];
  const forgotten = toReview ? 0 : forgetAsThey(store, incoming, hashes);
  return store.write(() => {
    const { added, updated, refused } = mergeMemories(store, incoming, hashes);
    return {
      imported: added.length,
      skipped: incoming.length - added.length - updated,
      updated,
      forgotten,
      forgotten_here: refused,
      guards: toReview ? 0 : mergeOwnGuards(store, file.guards),
      doubtful: [],
      left_out: [],
    };
  });
}

/** An item that cannot be stored costs only itself. */
function importMarkdown(store: Store, name: string, text: string, toReview: boolean): Imported {
  const { rules, left_out } = fromMarkdown(text, name);
  if (rules.length === 0)
    throw new UserError(`${name}: no list items found. Give a JSON export, or Markdown with one rule after each "- ".`);
  const incoming = rules.flatMap(({ line, doubtful, ...rule }) => {
    try {
      return incomingOf(store, Entry.parse(rule), new Set(), toReview || doubtful);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      left_out.push({ line, reason: error.message });
      return [];
    }
  });
  const { added, refused } = store.write(() => mergeMemories(store, incoming, []));
  return {
    imported: added.length,
    skipped: incoming.length - added.length,
    updated: 0,
    forgotten: 0,
    forgotten_here: refused,
    guards: 0,
    doubtful: toReview ? [] : added.filter(({ status }) => status === "pending").map(({ id, text }) => ({ id, text })),
    left_out: left_out.sort((a, b) => a.line - b.line),
  };
}

/**
 * An id is kept if this store has never used it. With `pending` the file is not trusted: its approved rules go to
 * review, and it changes nothing that is here.
 */
export function importMemories(store: Store, name: string, text: string, { pending = false } = {}): Imported {
  const isJson = name.toLowerCase().endsWith(".json") || /^\s*(?:\{|\[\s*[{\]])/.test(text);
  return isJson
    ? importExport(store, name, parseExport(name, text), pending)
    : importMarkdown(store, name, text, pending);
}

/** The copies that `restoreCopy` should be given: those of lost stores, else the newest. */
export function copiesToRestore({ db, workspace: { home } }: Store): Copy[] {
  const lost = copiesOfLostStores(home, identityOf(db));
  return lost.length > 0 ? lost.reverse() : listCopies(home).slice(0, 1);
}

function readCopy({ workspace }: Store, path: string): { file: Export; identity: string } {
  try {
    return withCopyOfStore(workspace, path, (copy) => ({ file: exportMemories(copy), identity: identityOf(copy.db) }));
  } catch (error) {
    // Without its cause, which would be taken for damage to the store itself.
    throw new UserError(`${path}: no usable copy of the store (${messageOf(error)}). Name another copy.`);
  }
}

/** Merges a copy into the store, as an import does. What was added or changed since then stays. */
export function restoreCopy(store: Store, path: string): Imported {
  const { file, identity } = readCopy(store, path);
  const result = importExport(store, path, file, false);
  store.write(() => adoptCopies(store.workspace.home, store.db, identity));
  return result;
}
