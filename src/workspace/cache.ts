import { join } from "node:path";
import { peekText, writeAtomic } from "../lib/files.ts";
import { parseObject } from "../lib/json.ts";
import { fingerprint } from "../lib/text.ts";
import { VERSION } from "../lib/version.ts";

const MAX_CACHE_BYTES = 8 * 1024 * 1024;

export interface CacheKey {
  home: string;
  /** What is cached, and for which file or folder. */
  name: string;
  subject: string;
  /** Changes whenever the value would. */
  stamp: string;
  readOnly?: boolean;
}

export function cachePath({ home, name, subject }: Pick<CacheKey, "home" | "name" | "subject">): string {
  return join(home, "cache", `${name}-${fingerprint(subject)}.json`);
}

/** A value that is slow to compute, kept as JSON under the home. Losing the cache costs only time. */
export function cached<T>({ home, name, subject, stamp, readOnly }: CacheKey, compute: () => T): T {
  const path = cachePath({ home, name, subject });
  const stored = parseObject(peekText(path, MAX_CACHE_BYTES) ?? "{}");
  if (stored?.version === VERSION && stored.subject === subject && stored.stamp === stamp) return stored.value as T;
  const value = compute();
  try {
    if (!readOnly) writeAtomic(path, JSON.stringify({ version: VERSION, subject, stamp, value }));
  } catch {
    // An unwritable home is reported by whatever has real data to store.
  }
  return value;
}
