import { z } from "zod";
import { pastMatches } from "../../../knowledge/guards/offer.ts";
import { type Memory, SCOPES } from "../../../knowledge/memory/memory.ts";
import { conflictsOf } from "../../../knowledge/memory/related.ts";
import { revisionOf } from "../../../knowledge/memory/store/changes.ts";
import { getMemory } from "../../../knowledge/memory/store/rows.ts";
import { type Store, withStore } from "../../../knowledge/memory/store/store.ts";
import {
  approveMemory,
  changeMemory,
  type Decision,
  editMemory,
  enforceMemory,
  rejectMemory,
  type UndoStep,
} from "../../../knowledge/rules/decisions.ts";
import { forgetMemory, twinsOf } from "../../../knowledge/rules/forget.ts";
import { draftFor } from "../../../knowledge/rules/linked-guards.ts";
import { shareMemory } from "../../../knowledge/rules/team.ts";
import { type ApiContext, Conflict, patterns, requireRevision, revision, route, text } from "./route.ts";

const id = z.coerce.number().int().positive();
const memory = { id, revision };
const flag = z.boolean().default(false);
/** The contradicted memories that the user was shown, of any scope. */
const replace = z.array(id).optional();

type Seen = { id: number; revision?: string };

function requireSeen(store: Store, { id, revision }: Seen): Memory {
  const present = getMemory(store, id);
  const { text, status, scope, pinned, paths } = present;
  const facts = [status, scope, ...(pinned ? ["pinned"] : []), ...paths];
  requireRevision(revision, revisionOf(present), "rule", `“${text}” (${facts.join(", ")})`);
  return present;
}

/** A change that is made only to the memory as the caller saw it, and that can be undone. */
function changing<Input extends Seen>(work: (store: Store, input: Input) => object & { undo: UndoStep[] }) {
  return ({ workspace, history }: ApiContext, input: Input): unknown =>
    history.record(workspace, (store) => {
      requireSeen(store, input);
      return work(store, input);
    });
}

function approveReplacing(store: Store, id: number, shown: number[]): Decision {
  const opposed = conflictsOf(store, getMemory(store, id));
  const unseen = opposed.find((other) => other.status === "approved" && !shown.includes(other.id));
  if (unseen) throw new Conflict(`This rule now contradicts “${unseen.text}”, so nothing was saved. Decide again.`);
  return approveMemory(store, id, shown);
}

export const MEMORY_ROUTES = [
  route("GET", "/memories/:id/past-matches", { id }, (context, { id }) => {
    const draft = withStore(context.workspace, (store) => draftFor(store, getMemory(store, id)));
    return draft ? pastMatches(context, draft) : [];
  }),
  route("GET", "/memories/:id/twins", { id }, ({ workspace }, { id }) =>
    withStore(workspace, (store) => twinsOf(store, getMemory(store, id)).map((twin) => getMemory(store, twin))),
  ),
  route(
    "POST",
    "/memories/:id/approve",
    { ...memory, guard: flag, keep_both: flag, replace, paths: patterns },
    changing((store, { id, guard, keep_both, replace, paths }) => {
      const earlier = paths ? editMemory(store, id, { paths }).undo : [];
      const decision =
        replace && !keep_both
          ? approveReplacing(store, id, replace)
          : approveMemory(store, id, keep_both ? "none" : "same-scope");
      return { ...decision, guard: guard ? enforceMemory(store, id) : null, undo: [...earlier, ...decision.undo] };
    }),
  ),
  route(
    "POST",
    "/memories/:id/reject",
    memory,
    changing((store, { id }) => rejectMemory(store, id)),
  ),
  route(
    "POST",
    "/memories/:id/enforce",
    memory,
    changing((store, { id }) => ({ undo: changeMemory(store, id, {}).undo, guard: enforceMemory(store, id) })),
  ),
  route(
    "POST",
    "/memories/:id/share",
    { ...memory, replace },
    changing((store, { id, replace }) => {
      const { undo, ...decision } = replace ? approveReplacing(store, id, replace) : changeMemory(store, id, {});
      return { ...decision, ...shareMemory(store, id), memory: getMemory(store, id), undo };
    }),
  ),
  route(
    "PATCH",
    "/memories/:id",
    {
      ...memory,
      text: text.optional(),
      scope: z.enum(SCOPES).optional(),
      pinned: z.boolean().optional(),
      paths: patterns,
    },
    changing((store, { id, revision: _, ...change }) => editMemory(store, id, change)),
  ),
  route("DELETE", "/memories/:id", { ...memory, twins: flag }, ({ workspace, history }, input) =>
    withStore(workspace, (store) => {
      requireSeen(store, input);
      history.clear();
      return forgetMemory(store, input.id, { twins: input.twins });
    }),
  ),
];
