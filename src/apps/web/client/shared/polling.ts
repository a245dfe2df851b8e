/** Keeps what is shown current. */
import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { type ApiError, api } from "./api.ts";

const POLL_MS = 1500;

/** One function for each live answer on the page, which fetches it again. */
export const Reloaders = createContext(new Set<() => Promise<void>>());

export interface Answer<T> {
  data?: T;
  /** What `data` answers. While a new path loads, that is still the one before. */
  path?: string;
  error?: ApiError;
}

/** Without `live`, it is fetched only when `path` or `version` changes, or while the server is away. */
export function useAnswer<T>(path: string | undefined, { live = true, version = "" } = {}): Answer<T> {
  const reloaders = useContext(Reloaders);
  const [answer, setAnswer] = useState<Answer<T>>({});
  useLayoutEffect(() => {
    if (path === undefined) return setAnswer({});
    let timer: ReturnType<typeof setTimeout> | undefined;
    let asked = 0;
    async function load(): Promise<void> {
      clearTimeout(timer);
      const turn = ++asked;
      const next: Answer<T> = await api<T>("GET", path ?? "").then(
        (data) => ({ data }),
        (error) => ({ error }),
      );
      // Answers can overtake each other.
      if (turn !== asked) return;
      // What was last known stays while the server is away.
      const isAway = next.error?.status === 0 || next.error?.status === 401;
      setAnswer((before) => (isAway && before.path === path ? { ...before, ...next } : { ...next, path }));
      if (live || isAway) timer = setTimeout(poll, POLL_MS);
    }
    function poll(): void {
      if (document.hidden) timer = setTimeout(poll, POLL_MS);
      else void load();
    }
    void load();
    if (live) reloaders.add(load);
    return () => {
      asked++;
      clearTimeout(timer);
      reloaders.delete(load);
    };
  }, [path, live, version, reloaders]);
  return answer;
}
