/** How full a session is and has been, on its card and on its page. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { shortCount } from "../../../../lib/text.ts";
import type { SessionView } from "../../../../ops/views/sessions.ts";
import { useDialog } from "../shared/dialog.tsx";
import { Button, Facts, percent } from "../shared/parts.tsx";
import { CheckpointDialog, occasionOf } from "./checkpoint.tsx";
import { drawPlot } from "./plot.ts";

export function Gauge({ session }: { session: SessionView }) {
  const { fill, tier, tokens, window, source } = session.reading;
  const name = tier?.toLowerCase() ?? "";
  const size = `${shortCount(tokens ?? 0)} of ${source === "assumed" ? "an assumed " : ""}${shortCount(window)}`;
  return (
    <div class={`gauge ${name}`}>
      <strong>{fill === null ? "–" : percent(fill)}</strong>
      <Facts items={fill === null ? ["fill unknown"] : [name, size]} />
    </div>
  );
}

/** Changes when a plot must be drawn again: with the window's width, and with the colour scheme. */
function useLook(): string {
  const [look, setLook] = useState("");
  useLayoutEffect(() => {
    const dark = matchMedia("(prefers-color-scheme: dark)");
    const update = (): void => setLook(`${document.body.clientWidth} ${dark.matches}`);
    const observer = new ResizeObserver(update);
    observer.observe(document.body);
    dark.addEventListener("change", update);
    return () => {
      observer.disconnect();
      dark.removeEventListener("change", update);
    };
  }, []);
  return look;
}

export function FillHistory({ session }: { session: SessionView }) {
  const { points, peak, checkpoints, revision } = session;
  const openDialog = useDialog();
  const holder = useRef<HTMLDivElement>(null);
  const [readout, setReadout] = useState("");
  const look = useLook();
  const open = (checkpoint: SessionView["checkpoints"][number]): void =>
    openDialog(<CheckpointDialog session={session} checkpoint={checkpoint} />);
  useLayoutEffect(() => {
    if (!holder.current || look === "") return;
    const plot = drawPlot(holder.current, session, { hover: setReadout, checkpoint: open });
    return () => plot.destroy();
  }, [revision, look]);
  return (
    <>
      {points.length > 0 ? (
        <div ref={holder} class="plot" role="img" aria-label={`Fill over time, at most ${percent(peak?.fill ?? 0)}`} />
      ) : (
        <p class="muted unplotted">No reply with a token count yet.</p>
      )}
      <p class="readout">{readout}</p>
      <div class="chips">
        {checkpoints.map((checkpoint) => (
          <Button key={`${checkpoint.id} ${checkpoint.time}`} class="chip" onClick={() => open(checkpoint)}>
            {checkpoint.id}
            <span> {occasionOf(checkpoint)}</span>
          </Button>
        ))}
      </div>
    </>
  );
}
