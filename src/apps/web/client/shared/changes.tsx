/** Sends the user's changes, says what came of each, and offers to undo it. */
import { createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../../lib/errors.ts";
import { plural } from "../../../../lib/text.ts";
import { api } from "./api.ts";
import { useKeys } from "./keys.ts";
import { Button, type Parent } from "./parts.tsx";
import { Reloaders } from "./polling.ts";

export interface Change {
  method: "POST" | "PATCH" | "DELETE";
  path: string;
  body?: object;
  /** What to say when it is done. */
  said: string;
}

interface Changes {
  /** Throws if it fails. It is done when the page shows the result. */
  send(change: Change): Promise<void>;
  /** Shows a failure itself, and says whether the change was made. */
  attempt(change: Change): Promise<boolean>;
}

/** What an answer may say of a change's consequences. */
interface Outcome {
  undo?: number;
  replaced?: { text: string }[];
  conflicts?: { text: string }[];
  opposed_guards?: string[];
  removed_guards?: string[];
  unchanged_files?: string[];
}

interface Message {
  text: string;
  failed?: boolean;
  undoable?: boolean;
}

function consequences({ replaced = [], conflicts = [], ...outcome }: Outcome): string[] {
  const { opposed_guards = [], removed_guards = [], unchanged_files = [] } = outcome;
  return [
    ...replaced.map(({ text }) => `It replaces “${text}”`),
    ...conflicts.map(({ text }) => `It contradicts “${text}”`),
    ...opposed_guards.map((id) => `The guard ${id} may refuse what this rule asks for.`),
    ...(removed_guards.length > 0 ? [`${plural(removed_guards.length, "guard")} went with that.`] : []),
    ...unchanged_files.map((path) => `${path} could not be changed, and may still hold its words.`),
  ];
}

const ChangesContext = createContext<Changes | undefined>(undefined);

export function useChanges(): Changes {
  return useContext(ChangesContext) as Changes;
}

/** `banner` is shown with the messages, where it is always in view. */
export function ChangesProvider({ children, banner }: Parent & { banner?: string }) {
  const reloaders = useContext(Reloaders);
  const [message, setMessage] = useState<Message>();
  const done = useRef<{ id: number; said: string }[]>([]).current;
  const underway = useRef(new Set<string>()).current;
  const reload = () => Promise.all([...reloaders].map((each) => each()));

  useLayoutEffect(() => {
    // A change of the query alone is announced by `changeQuery`, and not by the browser.
    const onMove = (event: Event): unknown => event.isTrusted && setMessage(undefined);
    addEventListener("hashchange", onMove);
    return () => removeEventListener("hashchange", onMove);
  }, []);

  async function send({ method, path, body, said }: Change): Promise<void> {
    const outcome = await api<Outcome>(method, path, body).finally(reload);
    if (outcome.undo) done.push({ id: outcome.undo, said });
    setMessage({ text: [said, ...consequences(outcome)].join(" "), undoable: Boolean(outcome.undo) });
  }

  /** One change at a time to each record. */
  async function attempt(change: Change): Promise<boolean> {
    const record = change.path.replace(/\/(?:approve|reject|share)$/, "");
    if (underway.has(record)) return false;
    underway.add(record);
    try {
      await send(change);
      return true;
    } catch (error) {
      setMessage({ text: messageOf(error), failed: true });
      return false;
    } finally {
      underway.delete(record);
    }
  }

  function undo(): boolean {
    const last = done.pop();
    if (last) void attempt({ method: "POST", path: `/undo/${last.id}`, said: `Undone: ${last.said}` });
    return last !== undefined;
  }
  useKeys((key) => key === "u" && undo());

  return (
    <ChangesContext.Provider value={{ send, attempt }}>
      {children}
      <div id="toasts" role="status">
        {message && message.text !== banner && (
          <div class={message.failed ? "toast failed" : "toast"}>
            <p>{message.text}</p>
            {message.undoable && (
              <Button onClick={undo} shortcut="u">
                Undo
              </Button>
            )}
            <Button onClick={() => setMessage(undefined)}>Dismiss</Button>
          </div>
        )}
        {banner && (
          <p class="toast failed" role="alert">
            {banner}
          </p>
        )}
      </div>
    </ChangesContext.Provider>
  );
}
