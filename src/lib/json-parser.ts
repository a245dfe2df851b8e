/** The one door to Bun's JSON parser. Other runtimes get the standard one. */
declare const Bun:
  | { JSONL: { parseChunk(source: string | Uint8Array): { values: unknown[]; done: boolean } } }
  | undefined;

/**
 * Throws, or gives undefined, for anything but one whole value. Bun's parser reads bytes as they are, and spares a hook
 * the 50 new pages that `JSON.parse` first touches.
 */
export function parseJson(source: string | Uint8Array): unknown {
  if (typeof Bun === "undefined")
    return JSON.parse(typeof source === "string" ? source : new TextDecoder().decode(source));
  const { values, done } = Bun.JSONL.parseChunk(source);
  return done && values.length === 1 ? values[0] : undefined;
}
