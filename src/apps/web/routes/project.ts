import { basename } from "node:path";
import { z } from "zod";
import { readPendingCount } from "../../../knowledge/memory/pending-count.ts";
import { withStore } from "../../../knowledge/memory/store/store.ts";
import { VERSION } from "../../../lib/version.ts";
import { detectStack } from "../../../workspace/language.ts";
import { reviewView } from "../views/review.ts";
import { MAX_RULES, RULES_PER_PAGE, rulesView } from "../views/rules.ts";
import { route, text } from "./route.ts";

export interface Overview {
  project: string;
  root: string;
  version: string;
  pending: number;
  /** The one that a rule gets with the language scope. */
  language: string | null;
}

const limit = z.coerce.number().int().min(1).max(MAX_RULES).default(RULES_PER_PAGE);

export const PROJECT_ROUTES = [
  route("GET", "/overview", {}, ({ workspace }): Overview => {
    const { root } = workspace;
    const language = detectStack(workspace).languages[0] ?? null;
    return { project: basename(root), root, version: VERSION, pending: readPendingCount(workspace), language };
  }),
  route("GET", "/review", {}, ({ workspace, hosts, cached }) =>
    withStore(workspace, (store) => cached("review", null, store, () => reviewView(store, hosts))),
  ),
  route("GET", "/rules", { q: text.default(""), limit }, ({ workspace, hosts, cached }, { q, limit }) =>
    withStore(workspace, (store) => cached("rules", [q, limit], store, () => rulesView(store, hosts, q, limit))),
  ),
  route("POST", "/undo/:id", { id: z.coerce.number().int() }, ({ workspace, history }, { id }) => {
    history.undo(workspace, id);
    return { undone: id };
  }),
];
