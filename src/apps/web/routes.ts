/** The dashboard's API. Each route's input is its path parameters together with its query or its JSON body. */

import { basename } from "node:path";
import { z } from "zod";
import { HOST_NAMES, hostNamed } from "../../hosts/registry.ts";
import { pastMatches } from "../../knowledge/guards/offer.ts";
import { editGuard, removeGuard } from "../../knowledge/guards/store.ts";
import { SCOPES } from "../../knowledge/memory/memory.ts";
import { readPendingCount } from "../../knowledge/memory/pending-count.ts";
import { getMemory } from "../../knowledge/memory/store/rows.ts";
import { type Store, withStore } from "../../knowledge/memory/store/store.ts";
import { recall } from "../../knowledge/recall/search.ts";
import { approveMemory, editMemory, enforceMemory, rejectMemory } from "../../knowledge/rules/decisions.ts";
import { forgetMemory } from "../../knowledge/rules/forget.ts";
import { draftFor } from "../../knowledge/rules/linked-guards.ts";
import { reviewQueue } from "../../knowledge/rules/review.ts";
import { VERSION } from "../../lib/version.ts";
import { checkpointView, MAX_SESSIONS, type SessionLister } from "../../ops/views/sessions.ts";
import { openSession, type Runtime } from "../../session/session.ts";
import { rulesView } from "./rules.ts";

export interface ApiContext extends Runtime {
  listSessions: SessionLister;
}

export interface Route {
  method: "GET" | "POST" | "PATCH" | "DELETE";
  path: string;
  /** Throws a `ZodError` on input that does not fit. */
  answer(context: ApiContext, input: unknown): unknown;
}

export interface Overview {
  project: string;
  root: string;
  version: string;
  pending: number;
}

const RECALL_HITS = 30;

function route<Shape extends z.ZodRawShape>(
  method: Route["method"],
  path: string,
  shape: Shape,
  answer: (context: ApiContext, input: z.infer<z.ZodObject<Shape>>) => unknown,
): Route {
  const schema = z.strictObject(shape);
  return { method, path: `/api${path}`, answer: (context, input) => answer(context, schema.parse(input)) };
}

/** Lets a route's work be written as a function of the open store. */
function inStore<Input>(work: (store: Store, input: Input) => unknown): (context: ApiContext, input: Input) => unknown {
  return ({ workspace }, input) => withStore(workspace, (store) => work(store, input));
}

const text = z.string().max(4000);
const patterns = z.array(text).max(100).optional();
const memory = { id: z.coerce.number().int().positive() };
const guard = { scope: z.enum(["personal", "team"]), id: text };

export const ROUTES: Route[] = [
  route("GET", "/overview", {}, ({ workspace }): Overview => {
    const { root } = workspace;
    return { project: basename(root), root, version: VERSION, pending: readPendingCount(workspace) };
  }),
  route("GET", "/sessions", { limit: z.coerce.number().int().min(1).max(MAX_SESSIONS).default(10) }, (context, input) =>
    context.listSessions(context, input.limit),
  ),
  route(
    "GET",
    "/sessions/:host/:session/checkpoints/:id",
    { host: z.enum(HOST_NAMES), session: text, id: z.string().regex(/^cx-\d{3,9}$/) },
    (context, { host, session, id }) => checkpointView(openSession(context, hostNamed(host), session), id),
  ),
  route("GET", "/review", {}, ({ workspace, hosts }) => withStore(workspace, (store) => reviewQueue(store, { hosts }))),
  route(
    "GET",
    "/rules",
    { q: text.default("") },
    inStore((store, { q }) => rulesView(store, q)),
  ),
  route("GET", "/memories/:id/past-matches", memory, (context, { id }) => {
    const draft = withStore(context.workspace, (store) => draftFor(store, getMemory(store, id)));
    return draft ? pastMatches(context, draft) : [];
  }),
  route(
    "POST",
    "/memories/:id/approve",
    { ...memory, guard: z.boolean().default(false), keep_both: z.boolean().default(false) },
    inStore((store, input) =>
      store.write(() => {
        const decision = approveMemory(store, input.id, input.keep_both ? "none" : "same-scope");
        return { ...decision, guard: input.guard ? enforceMemory(store, input.id) : null };
      }),
    ),
  ),
  route(
    "POST",
    "/memories/:id/reject",
    memory,
    inStore((store, { id }) => rejectMemory(store, id)),
  ),
  route(
    "POST",
    "/memories/:id/enforce",
    memory,
    inStore((store, { id }) => ({ guard: enforceMemory(store, id) })),
  ),
  route(
    "PATCH",
    "/memories/:id",
    { ...memory, text: text.optional(), scope: z.enum(SCOPES).optional() },
    inStore((store, { id, ...change }) => editMemory(store, id, change)),
  ),
  route(
    "DELETE",
    "/memories/:id",
    memory,
    inStore((store, { id }) => forgetMemory(store, id)),
  ),
  route(
    "PATCH",
    "/guards/:scope/:id",
    { ...guard, commands: patterns, paths: patterns, reason: text.optional(), enabled: z.boolean().optional() },
    ({ workspace }, { scope, id, ...changes }) => editGuard(workspace, id, changes, scope),
  ),
  route("DELETE", "/guards/:scope/:id", guard, ({ workspace }, { scope, id }) => removeGuard(workspace, id, scope)),
  route("GET", "/recall", { q: text }, (context, { q }) => recall(context, q, { limit: RECALL_HITS })),
];
