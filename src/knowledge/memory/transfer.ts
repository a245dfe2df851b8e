/** Export and import. JSON carries everything in the store but `mine`'s place in each transcript. */
import { z } from "zod";
import { messageOf, UserError } from "../../lib/errors.ts";
import { hasTooManyValues, isObject } from "../../lib/json.ts";
import { fromMarkdown } from "./markdown.ts";
import { type Memory, ruleText, SCOPES, SOURCES, STATUSES, scopeKey } from "./memory.ts";
import { place } from "./placement.ts";
import { findTwin } from "./related.ts";
import { addHashes, FORGOTTEN } from "./store/hashes.ts";
import { type Draft, insertMemory, lastId, selectMemories } from "./store/rows.ts";
import type { Store } from "./store/store.ts";

const EXPORT_VERSION = 1;

export interface Export {
  version: number;
  /** `marks` are hashes of the wordings and sayings behind a memory. */
  memories: (Memory & { marks: string[] })[];
  /** The marks of forgotten ones. */
  forgotten: string[];
}

export function exportMemories(store: Store): Export {
  const rows = store.db.all<{ mark: string; memory: number }>("SELECT mark, memory FROM marks ORDER BY mark");
  const byMemory = Map.groupBy(rows, ({ memory }) => memory);
  const marksOf = (id: number): string[] => byMemory.get(id)?.map(({ mark }) => mark) ?? [];
  return {
    version: EXPORT_VERSION,
    memories: selectMemories(store, "ORDER BY id").map((memory) => ({ ...memory, marks: marksOf(memory.id) })),
    forgotten: marksOf(FORGOTTEN),
  };
}

const Time = z
  .string()
  .refine((text) => !Number.isNaN(Date.parse(text)), "expected a date such as 2026-03-02T14:05:00Z")
  .transform((text) => new Date(text).toISOString());
const Name = z.string().max(4096).nullable().default(null);
const Count = z.int().min(0);

const Entry = z.object({
  id: z.int().min(1).max(1e12).optional(),
  uid: z.string().max(100).optional(),
  text: z.string(),
  pinned: z.boolean().optional(),
  paths: z.array(z.string()).optional(),
  scope: z.enum(SCOPES).optional(),
  language: Name,
  project: Name,
  status: z.enum(STATUSES).default("approved"),
  confidence: z.number().min(0).max(1).optional(),
  source: z.enum(SOURCES).default("import"),
  times_shown: Count.optional(),
  times_repeated: Count.optional(),
  created_at: Time.optional(),
  approved_at: Time.nullable().optional(),
  said_at: Time.optional(),
  reworded: z.boolean().optional(),
  evidence: z
    .array(z.object({ quote: z.string(), time: Time, host: Name, session: Name, reported: z.boolean().default(false) }))
    .optional(),
  marks: z.array(z.string().max(100)).default([]),
});
const File = z.object({ memories: z.array(Entry), forgotten: z.array(z.string().max(100)).default([]) });

/** More than an export of the largest size that is read can hold. */
const MAX_IMPORT_VALUES = 5_000_000;

interface Parsed {
  entries: (z.infer<typeof Entry> & { where: string })[];
  forgotten: string[];
}

function parseJson(name: string, text: string): Parsed {
  if (hasTooManyValues(text, MAX_IMPORT_VALUES))
    throw new UserError(`${name}: over the limit of ${MAX_IMPORT_VALUES} values. Split the file.`);
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (cause) {
    throw new UserError(`${name}: invalid JSON (${messageOf(cause)}). Nothing was imported.`, { cause });
  }
  if (isObject(data) && Number(data.version) > EXPORT_VERSION)
    throw new UserError(`${name}: exported by a newer tidemark (format ${data.version}). Upgrade tidemark.`);
  const { data: file, error } = File.safeParse(Array.isArray(data) ? { memories: data } : data);
  if (!file) {
    const [issue] = error.issues;
    throw new UserError(`${name}: ${z.core.toDotPath(issue?.path ?? [])}: ${issue?.message}. Nothing was imported.`);
  }
  return { ...file, entries: file.memories.map((entry, index) => ({ ...entry, where: `memories[${index}]` })) };
}

function parseMarkdown(name: string, text: string): Parsed {
  const entries = fromMarkdown(text).map(({ line, ...rule }) => ({ ...Entry.parse(rule), where: `line ${line}` }));
  if (entries.length === 0)
    throw new UserError(`${name}: no list items found. Give a JSON export, or Markdown with one rule after each "- ".`);
  return { entries, forgotten: [] };
}

export interface Imported {
  imported: number;
  /** Already in the store with the same words and scope; those are left as they are. */
  skipped: number;
}

/** All or nothing. An id is kept if this store has never used it. `pending` sends approved ones to review instead. */
export function importMemories(store: Store, name: string, text: string, { pending = false } = {}): Imported {
  const isJson = name.toLowerCase().endsWith(".json") || /^\s*(?:\{|\[\s*[{\]])/.test(text);
  const { entries, forgotten } = isJson ? parseJson(name, text) : parseMarkdown(name, text);
  return store.write(() => {
    const before = lastId(store);
    let imported = 0;
    for (const { where, marks, id, ...entry } of entries) {
      let draft: Draft;
      try {
        const placed = place(store, { scope: entry.scope, language: entry.language ?? undefined });
        draft = { ...entry, ...placed, project: entry.project ?? placed.project, text: ruleText(entry.text) };
      } catch (cause) {
        throw new UserError(`${name}: ${where}: ${messageOf(cause)} Nothing was imported.`, { cause });
      }
      if (draft.uid && store.db.get("SELECT 1 FROM memories WHERE uid = ?", draft.uid)) continue;
      const twin = findTwin(store, draft.text, scopeKey(draft));
      // An export may itself hold the same words twice, such as a replaced rule and its return.
      if (twin && (twin.id <= before || id === undefined)) continue;
      if (pending && draft.status === "approved")
        draft = { ...draft, status: "pending", source: "import", approved_at: null };
      addHashes(store, marks, insertMemory(store, { ...draft, id }).id);
      imported++;
    }
    addHashes(store, forgotten, FORGOTTEN);
    return { imported, skipped: entries.length - imported };
  });
}
