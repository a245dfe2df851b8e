import { z } from "zod";
import { type GuardScope, PATTERN_KEYS, type Patterns } from "../../../knowledge/guards/guard.ts";
import { describeGuard } from "../../../knowledge/guards/offer.ts";
import { editGuard, listGuards, removeGuard } from "../../../knowledge/guards/store.ts";
import { guardRevision } from "../views/guards.ts";
import { type ApiContext, patterns, requireRevision, revision, route, text } from "./route.ts";

const guard = { scope: z.enum(["personal", "team"]), id: text, revision };
const lists = Object.fromEntries(Object.keys(PATTERN_KEYS).map((field) => [field, patterns])) as Record<
  keyof Patterns,
  typeof patterns
>;

function changing(
  { workspace, history }: ApiContext,
  seen: { scope: GuardScope; id: string; revision?: string },
  work: () => object,
): unknown {
  return history.record(workspace, () => {
    const present = listGuards(workspace).find(({ scope, id }) => scope === seen.scope && id === seen.id);
    if (present) {
      const now = `${present.enabled ? "on" : "off"}, to ${describeGuard(present)}. “${present.reason}”`;
      requireRevision(seen.revision, guardRevision(present), "guard", now);
    }
    return work();
  });
}

export const GUARD_ROUTES = [
  route(
    "PATCH",
    "/guards/:scope/:id",
    {
      ...guard,
      ...lists,
      reason: text.optional(),
      action: z.enum(["refuse", "warn"]).optional(),
      enabled: z.boolean().optional(),
    },
    (context, { scope, id, revision, ...changes }) =>
      changing(context, { scope, id, revision }, () => editGuard(context.workspace, id, changes, scope)),
  ),
  route("DELETE", "/guards/:scope/:id", guard, (context, input) =>
    changing(context, input, () => removeGuard(context.workspace, input.id, input.scope)),
  ),
];
