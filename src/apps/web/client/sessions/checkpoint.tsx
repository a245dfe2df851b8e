import type { SessionView } from "../../../../ops/views/sessions.ts";
import type { CheckpointView } from "../../../../ops/views/told.ts";
import { hrefOf, sessionPath } from "../shared/address.ts";
import { Dialog } from "../shared/dialog.tsx";
import { Missing } from "../shared/missing.tsx";
import { useAnswer } from "../shared/polling.ts";
import { Tellings } from "./tellings.tsx";

type Checkpoint = SessionView["checkpoints"][number];

const OCCASIONS: Record<string, string> = {
  auto: "before compaction",
  manual: "before compaction",
  critical: "at critical",
  emergency: "at emergency",
  command: "on request",
};

export function occasionOf({ trigger }: Checkpoint): string {
  return OCCASIONS[trigger] ?? trigger;
}

export function CheckpointDialog({
  session: { host, id },
  checkpoint,
}: {
  session: SessionView;
  checkpoint: Checkpoint;
}) {
  const answer = useAnswer<CheckpointView>(
    `/${sessionPath(host, id)}/checkpoints/${checkpoint.id}?time=${checkpoint.time}`,
  );
  const { data } = answer;
  return (
    <Dialog title={`Checkpoint ${checkpoint.id}, ${occasionOf(checkpoint)}`}>
      <Missing answer={answer} />
      {data && (
        <>
          <h3>What the agent was told</h3>
          {data.tellings.length === 0 && (
            <p class="muted">Nothing so far. The state goes to the agent after a compaction, or to the next session.</p>
          )}
          <Tellings tellings={data.tellings} session={id} />
          <h3>What was saved</h3>
          <pre>{data.saved}</pre>
          <a href={hrefOf(["sessions", host, id])}>All that this session was told</a>
        </>
      )}
    </Dialog>
  );
}
