/** The steps that deserve a second look before they are taken. */
import type { PastMatch } from "../../../../knowledge/guards/offer.ts";
import type { Memory } from "../../../../knowledge/memory/memory.ts";
import type { ReviewItem } from "../../../../knowledge/rules/review.ts";
import { plural } from "../../../../lib/text.ts";
import type { Change } from "../shared/changes.tsx";
import { FormDialog } from "../shared/dialog.tsx";
import { CheckField } from "../shared/fields.tsx";
import { Missing } from "../shared/missing.tsx";
import { WithCode } from "../shared/parts.tsx";
import { useAnswer } from "../shared/polling.ts";
import { Conflicts } from "./conflicts.tsx";
import { COMMIT_ADVICE } from "./editor.tsx";
import { opposedIds, replacing, scopeName } from "./wording.ts";

/** Always one line, so that nothing moves when it comes. The search takes time, so it waits until it is `wanted`. */
export function PastMatches({ item, wanted = true }: { item: ReviewItem; wanted?: boolean }) {
  const path = wanted ? `/memories/${item.id}/past-matches` : undefined;
  const { data: matches } = useAnswer<PastMatch[]>(path, { live: false, version: item.revision });
  const latest = matches?.[0]?.text;
  return (
    <span class="past" title={latest}>
      {!matches && (wanted ? "Trying it on past sessions…" : "Point here to try it on past sessions.")}
      {matches?.length === 0 && "In past sessions it would never have stepped in."}
      {matches && latest && (
        <>
          In past sessions it would have stepped in {plural(matches.length, "time")}: <code>{latest}</code>
        </>
      )}
    </span>
  );
}

export function EnforceDialog({ memory }: { memory: ReviewItem }) {
  const change: Change = {
    method: "POST",
    path: `/memories/${memory.id}/${opposedIds(memory).length > 0 ? "approve" : "enforce"}`,
    body: opposedIds(memory).length > 0 ? { guard: true, replace: opposedIds(memory) } : {},
    said: "The guard is on.",
  };
  return (
    <FormDialog
      title="Enforce this rule?"
      verb={replacing("Turn the guard on", memory)}
      revision={memory.revision}
      change={() => change}
    >
      <p>
        A guard will <WithCode text={memory.guard?.description ?? ""} />.
        <PastMatches item={memory} />
      </p>
      <Conflicts item={memory} />
    </FormDialog>
  );
}

export function ShareDialog({ memory }: { memory: ReviewItem }) {
  const { id, text, scope, status, revision } = memory;
  const body = { replace: opposedIds(memory) };
  const change: Change = { method: "POST", path: `/memories/${id}/share`, body, said: `Shared. ${COMMIT_ADVICE}` };
  return (
    <FormDialog
      title="Share this rule with the team?"
      verb={replacing("Share it", memory)}
      revision={revision}
      change={() => change}
    >
      <blockquote>{text}</blockquote>
      <Conflicts item={memory} />
      <p class="muted">
        Its words, paths and pin go to <code>.tidemark/rules.md</code>, and your quotes do not.{" "}
        {scope === "project" || status === "pending" ? "The team's rule takes its place." : "It stays yours elsewhere."}
      </p>
    </FormDialog>
  );
}

export function ForgetDialog({ memory: { id, text, status, revision } }: { memory: ReviewItem }) {
  const answer = useAnswer<Memory[]>(`/memories/${id}/twins`, { live: false });
  const twins = answer.data ?? [];
  const change = (fields: FormData): Change => ({
    method: "DELETE",
    path: `/memories/${id}`,
    body: { twins: fields.has("twins") },
    said: fields.has("twins") ? `Forgot ${plural(twins.length + 1, "rule")}.` : "Forgotten.",
  });
  const reject: Change = { method: "POST", path: `/memories/${id}/reject`, said: "Rejected." };
  const instead = status === "approved" ? { verb: "Only reject it", change: reject } : undefined;
  // The dialog waits for the twins, or they would push its buttons down.
  if (!answer.data && !answer.error) return null;
  return (
    <FormDialog title="Forget this rule?" verb="Forget it" {...{ revision, change, instead }}>
      <blockquote>{text}</blockquote>
      <p class="muted">
        It is erased with its quotes and its guard, and is not proposed again. This cannot be undone.
        {instead && " A rejected rule is not told either, and can be restored."}
      </p>
      <Missing answer={answer} />
      {twins.length > 0 && (
        <CheckField
          name="twins"
          label={`Also forget ${plural(twins.length, "rule that says", "rules that say")} the same`}
          value
        />
      )}
      {twins.map((twin) => (
        <p key={twin.id} class="note">
          {twin.text}{" "}
          <span class="muted">
            ({twin.scope === "project" ? twin.project : scopeName(twin)}, {twin.status})
          </span>
        </p>
      ))}
    </FormDialog>
  );
}
