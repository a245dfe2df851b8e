import { z } from "zod";
import { HOST_NAMES } from "../../../hosts/registry.ts";
import { recall, search } from "../../../knowledge/recall/search.ts";
import { sessionTurns } from "../../../knowledge/recall/turns.ts";
import { requestsOf } from "../../../ops/views/requests.ts";
import { MAX_SESSIONS, openToView } from "../../../ops/views/sessions.ts";
import { checkpointView, toldView } from "../../../ops/views/told.ts";
import { route, text } from "./route.ts";

const RECALL_HITS = 30;
const SESSION = "/sessions/:host/:session";
const place = { host: z.enum(HOST_NAMES), session: text };
const count = z.coerce.number().int().min(0).optional();
const filter = text.optional();

export const SESSION_ROUTES = [
  route("GET", "/sessions", { limit: z.coerce.number().int().min(1).max(MAX_SESSIONS).default(10) }, (context, input) =>
    context.sessions.list(context, input.limit),
  ),
  route("GET", SESSION, place, (context, { host, session }) => context.sessions.one(context, host, session)),
  route("GET", `${SESSION}/told`, place, (context, { host, session }) => toldView(openToView(context, host, session))),
  route("GET", `${SESSION}/requests`, place, (context, { host, session }) =>
    requestsOf(context, openToView(context, host, session)),
  ),
  route("GET", `${SESSION}/turns`, { ...place, transcript: filter, from: count, to: count }, (context, input) =>
    sessionTurns(context, input, input),
  ),
  route(
    "GET",
    `${SESSION}/checkpoints/:id`,
    { ...place, id: z.string().regex(/^cx-\d{3,9}$/), time: count },
    (context, { host, session, id, time }) => checkpointView(openToView(context, host, session), id, time),
  ),
  route("GET", "/recall", { q: text }, (context, { q }) => recall(context, q, { limit: RECALL_HITS })),
  route(
    "GET",
    "/search",
    { q: text.default(""), kind: filter, file: filter, since: filter, until: filter },
    (context, { q, ...filters }) => search(context, q, { ...filters, limit: RECALL_HITS }),
  ),
];
