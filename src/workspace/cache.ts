import { peekObject } from "../lib/files.ts";
import { VERSION } from "../lib/version.ts";
import type { Home } from "./home.ts";

const MAX_CACHE_BYTES = 8 * 1024 * 1024;

export interface CacheKey {
  /** What is cached, and for which file or folder. */
  name: string;
  subject: string;
  /** Changes whenever the value would. */
  stamp: string;
  /** The source changed a moment ago, and could change again under the same stamp. The value is then not kept. */
  unsettled?: boolean;
}

/** Undefined when nothing current is kept. */
export function readCached<T>(home: Home, { name, subject, stamp }: CacheKey): { value: T } | undefined {
  const stored = peekObject(home.cachePath(name, subject), MAX_CACHE_BYTES);
  const isCurrent = stored?.version === VERSION && stored.subject === subject && stored.stamp === stamp;
  return isCurrent ? { value: stored.value as T } : undefined;
}

export function writeCached<T>(home: Home, { name, subject, stamp, unsettled }: CacheKey, value: T): T {
  try {
    if (!unsettled)
      home.write(home.cachePath(name, subject), JSON.stringify({ version: VERSION, subject, stamp, value }));
  } catch {
    // An unwritable home is reported by whatever has real data to store.
  }
  return value;
}

/** A value that is slow to compute, kept as JSON under the home. Losing the cache costs only time. */
export function cached<T>(home: Home, key: CacheKey, compute: () => T): T {
  const known = readCached<T>(home, key);
  return known ? known.value : writeCached(home, key, compute());
}
