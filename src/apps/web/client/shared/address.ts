/** What is shown is named after the `#`, so that Back, reload and a bookmark all lead to it. */
import { useLayoutEffect, useState } from "preact/hooks";
import { type Query, withQuery } from "./api.ts";

export interface Address {
  /** `#sessions/codex-cli/1a2b?passage=7` has three. */
  parts: string[];
  query: Record<string, string | undefined>;
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function readAddress(): Address {
  const [path = "", ...rest] = location.hash.slice(1).split("?");
  return { parts: path.split("/").map(decoded), query: Object.fromEntries(new URLSearchParams(rest.join("?"))) };
}

export function useAddress(): Address {
  const [address, setAddress] = useState(readAddress);
  useLayoutEffect(() => {
    const update = (): void => setAddress(readAddress());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return address;
}

export function hrefOf(parts: string[], query: Query = {}): string {
  return withQuery(`#${parts.map(encodeURIComponent).join("/")}`, query);
}

/** Adds no step for Back. */
export function changeQuery(change: Query): void {
  const { parts, query } = readAddress();
  history.replaceState(history.state, "", hrefOf(parts, { ...query, ...change }));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** The same under `/api` and after the `#`. */
export function sessionPath(host: string, id: string): string {
  return `sessions/${encodeURIComponent(host)}/${encodeURIComponent(id)}`;
}
