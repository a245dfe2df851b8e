import { plural } from "../../../../lib/text.ts";
import type { Telling } from "../../../../ops/views/told.ts";
import { hrefOf } from "../shared/address.ts";
import { dateAndTime, Facts, Note } from "../shared/parts.tsx";

function OneTelling({ telling, isElsewhere }: { telling: Telling; isElsewhere: boolean }) {
  const { host, session, time, event, blocks, text, summary_instructions, notice } = telling;
  const tokens = blocks.reduce((sum, block) => sum + block.tokens, 0);
  const dropped = blocks.reduce((sum, block) => sum + block.dropped, 0);
  const facts = [
    isElsewhere && <a href={hrefOf(["sessions", host, session])}>handed to a later session</a>,
    `${event} hook`,
    dateAndTime(time),
    tokens > 0 && plural(tokens, "token"),
    dropped > 0 && `${plural(dropped, "item")} left out`,
  ];
  return (
    <li class="telling">
      <Facts items={facts} />
      {text && <pre title={blocks.map(({ tag, reason }) => `${tag}: ${reason}`).join("\n")}>{text}</pre>}
      {summary_instructions && <Note lead="For the compaction's summary:">{summary_instructions}</Note>}
      {notice && <Note lead="Shown to you:">{notice}</Note>}
    </li>
  );
}

/** `session` is the id of the one that is being looked at. */
export function Tellings({ tellings, session }: { tellings: Telling[]; session: string }) {
  return (
    <ul class="stack" aria-label="What the agent was told">
      {tellings.map((telling) => (
        <OneTelling
          key={`${telling.time} ${telling.text}`}
          telling={telling}
          isElsewhere={telling.session !== session}
        />
      ))}
    </ul>
  );
}
