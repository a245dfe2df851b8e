/** One session: its facts, its fill, its requests, and all that it was told. */
import { ago, plural, shortCount } from "../../../../lib/text.ts";
import type { RequestView } from "../../../../ops/views/requests.ts";
import type { SessionView } from "../../../../ops/views/sessions.ts";
import type { ToldView } from "../../../../ops/views/told.ts";
import { type Address, hrefOf, sessionPath } from "../shared/address.ts";
import { Missing } from "../shared/missing.tsx";
import { dateAndTime, Facts, percent } from "../shared/parts.tsx";
import { useAnswer } from "../shared/polling.ts";
import { FillHistory } from "./fill.tsx";
import { Tellings } from "./tellings.tsx";
import { Turns } from "./turns.tsx";

function share({ fill, tokens }: { fill: number | null; tokens: number | null }): string {
  return fill === null || tokens === null ? "unknown" : `${percent(fill)} (${shortCount(tokens)} tokens)`;
}

function Details({ session }: { session: SessionView }) {
  const { reading, peak } = session;
  const details = {
    Started: dateAndTime(session.started_at),
    Agent: [session.host_title, reading.model].filter(Boolean).join(", "),
    Branch: session.branch ?? "unknown",
    Id: session.id,
    "Peak fill": peak ? share(peak) : "unknown",
    "Last fill": share(reading),
    Window: `${shortCount(reading.window)} tokens${reading.source === "assumed" ? ", assumed" : ""}`,
    Compactions: session.compactions,
  };
  return (
    <dl class="details">
      {Object.entries(details).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Requests({ session: { host, id, revision } }: { session: SessionView }) {
  const answer = useAnswer<RequestView[]>(`/${sessionPath(host, id)}/requests`, { live: false, version: revision });
  if (!answer.data) return <Missing answer={answer} />;
  if (answer.data.length === 0) return <p class="muted">None so far.</p>;
  return (
    <ul class="card list requests" aria-label="requests">
      {answer.data.map(({ text, time, passage }, index) => (
        <li key={passage ?? index}>
          <a
            class="hit"
            draggable={false}
            href={passage === undefined ? undefined : hrefOf(["sessions", host, id], { passage })}
          >
            {time && <Facts items={[dateAndTime(time)]} />}
            <p class="passage">{text}</p>
          </a>
        </li>
      ))}
    </ul>
  );
}

function Told({ session: { host, id } }: { session: SessionView }) {
  const answer = useAnswer<ToldView>(`/${sessionPath(host, id)}/told`);
  if (!answer.data) return <Missing answer={answer} />;
  const { tellings, cut } = answer.data;
  if (tellings.length === 0 && !cut) return <p class="muted">No hook has told this session anything.</p>;
  return (
    <div class="card">
      {cut && <p class="muted aside">The earliest of it is no longer kept.</p>}
      <Tellings tellings={tellings} session={id} />
    </div>
  );
}

export function SessionPage({ host, id, query }: Pick<Address, "query"> & { host: string; id: string }) {
  const path = `/${sessionPath(host, id)}`;
  const answer = useAnswer<SessionView>(path);
  const session = answer.data;
  if (!session)
    return (
      <section class="heading">
        <Missing answer={answer} />
        {answer.error && <a href="#sessions">All sessions</a>}
      </section>
    );
  const { title, running, active_at, prompts, told_tokens, revision } = session;
  const passage = /^\d+$/.test(query.passage ?? "") ? Number(query.passage) : undefined;
  const facts = [
    running ? <span class="live">running</span> : `last active ${ago(Date.now() - active_at)}`,
    plural(prompts, "prompt"),
    told_tokens > 0 && `${shortCount(told_tokens)} tokens from tidemark`,
  ];
  return (
    <section>
      <div class="heading">
        <h1>{title ?? "No request yet"}</h1>
        <Facts items={facts} />
      </div>
      <div class="card session">
        <Details session={session} />
        <FillHistory session={session} />
      </div>
      {passage !== undefined && (
        <>
          <h2 class="part">In the conversation</h2>
          <Turns key={passage} {...{ path, revision, passage }} query={query.q} transcript={query.transcript} />
        </>
      )}
      <h2 class="part">Requests</h2>
      <Requests session={session} />
      <h2 class="part">What the agent was told</h2>
      <Told session={session} />
    </section>
  );
}
