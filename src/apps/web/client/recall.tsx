import type { RecallHit, RecallResult } from "../../../knowledge/recall/search.ts";
import { type Address, changeQuery, hrefOf } from "./shared/address.ts";
import { withQuery } from "./shared/api.ts";
import { Missing } from "./shared/missing.tsx";
import { dateAndTime, Empty, Facts, Heading, QueryBox } from "./shared/parts.tsx";
import { KIND_LABELS, Passage } from "./shared/passage.tsx";
import { useAnswer } from "./shared/polling.ts";

function Hit({ hit, query }: { hit: RecallHit; query?: string }) {
  const { kind, time, host, session, passage, transcript } = hit;
  return (
    <li>
      <a class="hit" draggable={false} href={hrefOf(["sessions", host, session], { passage, q: query, transcript })}>
        <Facts items={[KIND_LABELS[kind], dateAndTime(time), `${host} ${session}`]} />
        <Passage turn={hit} query={query} />
      </a>
    </li>
  );
}

function Results({ result: { hits, more, unknown }, query }: { result: RecallResult; query?: string }) {
  if (hits.length === 0) return <Empty title="Nothing matches" advice="Try other words, or fewer filters." />;
  return (
    <>
      {unknown.length > 0 && <p class="muted aside">Not found: {unknown.join(", ")}.</p>}
      <ul class="card list" aria-label="results">
        {hits.map((hit) => (
          <Hit key={`${hit.transcript} ${hit.passage}`} hit={hit} query={query} />
        ))}
      </ul>
      {more && <p class="muted aside">These are the first {hits.length}. More words or a filter narrow them.</p>}
    </>
  );
}

export function RecallPage({ query: { q, kind, file, since, until } }: Pick<Address, "query">) {
  const path = withQuery("/search", { q: q?.trim(), kind, file, since, until });
  const isAsked = path !== "/search";
  const answer = useAnswer<RecallResult>(isAsked ? path : undefined, { live: false });
  return (
    <section>
      <Heading title="Recall">
        Prompts, answers, commands and files from every agent, those that a compaction dropped included.
      </Heading>
      <QueryBox name="q" label="Search this project's sessions" value={q} focused />
      <div class="filters">
        <select
          aria-label="Kind"
          value={kind ?? ""}
          onChange={(event) => changeQuery({ kind: event.currentTarget.value })}
        >
          {Object.entries({ "": "Any kind", ...KIND_LABELS }).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <QueryBox name="file" label="File or folder" value={file} />
        <QueryBox name="since" label="Since, such as 7d" value={since} />
        <QueryBox name="until" label="Until" value={until} />
      </div>
      {isAsked ? (
        <Missing answer={answer} />
      ) : (
        <Empty
          title="What was that again?"
          advice={'Try a file\'s name, an error, `"a phrase"` or the start of a word: `migr*`.'}
        />
      )}
      {answer.data && <Results result={answer.data} query={q} />}
    </section>
  );
}
