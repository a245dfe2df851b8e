/** A passage of a session, with the turns around it. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Turn } from "../../../../knowledge/recall/turns.ts";
import { withQuery } from "../shared/api.ts";
import { Missing } from "../shared/missing.tsx";
import { Button, dateAndTime, Facts } from "../shared/parts.tsx";
import { KIND_LABELS, Passage } from "../shared/passage.tsx";
import { useAnswer } from "../shared/polling.ts";

const AROUND = 5;
const MORE = 20;

interface TurnsProps {
  /** The session's, under `/api`. */
  path: string;
  revision: string;
  passage: number;
  query?: string;
  transcript?: string;
}

export function Turns({ path, revision, passage, query, transcript }: TurnsProps) {
  const [{ from, to }, setRange] = useState({ from: Math.max(0, passage - AROUND), to: passage + AROUND });
  const answer = useAnswer<{ turns: Turn[]; total: number }>(withQuery(`${path}/turns`, { from, to, transcript }), {
    live: false,
    version: revision,
  });
  const { turns = [], total = 0 } = answer.data ?? {};
  const chosen = useRef<HTMLLIElement>(null);
  const isThere = turns.some((turn) => turn.passage === passage);
  useLayoutEffect(() => {
    if (isThere) chosen.current?.scrollIntoView({ block: "center" });
  }, [isThere]);
  return (
    <>
      <Missing answer={answer} />
      {answer.data && !isThere && <p class="muted aside">This passage is no longer part of the session.</p>}
      {isThere && from > 0 && (
        <Button class="quiet" onClick={() => setRange({ from: Math.max(0, from - MORE), to })}>
          Show earlier turns
        </Button>
      )}
      <ul class="card list" aria-label="turns" hidden={turns.length === 0}>
        {turns.map((turn) => {
          const isChosen = turn.passage === passage;
          return (
            <li key={turn.passage} ref={isChosen ? chosen : undefined} aria-current={isChosen || undefined}>
              <Facts items={[KIND_LABELS[turn.kind], dateAndTime(turn.time)]} />
              <Passage turn={turn} query={query} />
            </li>
          );
        })}
      </ul>
      {to < total - 1 && (
        <Button class="quiet" onClick={() => setRange({ from, to: to + MORE })}>
          Show later turns
        </Button>
      )}
    </>
  );
}
