/** Computes a constant when it is first needed, and not when its module loads. */
export function memoised<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}
