import { useState } from "preact/hooks";
import { ago, plural, shortCount } from "../../../../lib/text.ts";
import type { SessionList, SessionView } from "../../../../ops/views/sessions.ts";
import { hrefOf } from "../shared/address.ts";
import { Missing } from "../shared/missing.tsx";
import { Button, Empty, Facts, Heading } from "../shared/parts.tsx";
import { useAnswer } from "../shared/polling.ts";
import { SteadyList } from "../shared/steady.tsx";
import { FillHistory, Gauge } from "./fill.tsx";

const PAGE_SIZE = 8;
const MAX_SHOWN = 200;

function SessionCard({ session }: { session: SessionView }) {
  const { title, running, host, host_title, id, branch, active_at, prompts, compactions, told_tokens } = session;
  const facts = [
    running ? <span class="live">running</span> : ago(Date.now() - active_at),
    host_title,
    branch,
    plural(prompts, "prompt"),
    compactions > 0 && plural(compactions, "compaction"),
    told_tokens > 0 && `${shortCount(told_tokens)} tokens from tidemark`,
  ];
  return (
    <article class="card session">
      <header class="head">
        <div>
          <h2>
            <a href={hrefOf(["sessions", host, id])} draggable={false}>
              {title ?? "No request yet"}
            </a>
          </h2>
          <Facts items={facts} />
        </div>
        <Gauge session={session} />
      </header>
      <FillHistory session={session} />
    </article>
  );
}

export function SessionsPage() {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const answer = useAnswer<SessionList>(`/sessions?limit=${limit}`);
  const { sessions = [], more } = answer.data ?? {};
  return (
    <section>
      <Heading title="Sessions">How full each context got. A dot is a checkpoint, a dashed line a compaction.</Heading>
      <Missing answer={answer} />
      <SteadyList
        class="stack"
        label="sessions"
        items={sessions}
        keyOf={({ host, id }) => `${host} ${id}`}
        gone="No longer listed."
      >
        {(session) => <SessionCard session={session} />}
      </SteadyList>
      {answer.data && sessions.length === 0 && (
        <Empty
          title="No sessions here yet"
          advice="Run `tidemark install-hooks`, then work with an agent in this folder. `tidemark demo --ui` shows what this page will look like."
        />
      )}
      {more && limit < MAX_SHOWN && (
        <Button class="wide" onClick={() => setLimit(Math.min(limit + PAGE_SIZE, MAX_SHOWN))}>
          Show older sessions
        </Button>
      )}
    </section>
  );
}
