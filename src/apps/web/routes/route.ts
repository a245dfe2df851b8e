import { z } from "zod";
import { UserError } from "../../../lib/errors.ts";
import type { SessionViewer } from "../../../ops/views/sessions.ts";
import type { Runtime } from "../../../session/session.ts";
import type { History } from "../undo.ts";
import type { ViewCache } from "../views/cache.ts";

export interface ApiContext extends Runtime {
  sessions: SessionViewer;
  history: History;
  cached: ViewCache;
}

export interface Route {
  method: "GET" | "POST" | "PATCH" | "DELETE";
  path: string;
  /** Throws a `ZodError` on input that does not fit. */
  answer(context: ApiContext, input: unknown): unknown;
}

/** A route's input is its path parameters together with its query or its JSON body. */
export function route<Shape extends z.ZodRawShape>(
  method: Route["method"],
  path: string,
  shape: Shape,
  answer: (context: ApiContext, input: z.infer<z.ZodObject<Shape>>) => unknown,
): Route {
  const schema = z.strictObject(shape);
  return { method, path: `/api${path}`, answer: (context, input) => answer(context, schema.parse(input)) };
}

export const text = z.string().max(4000, "it may have 4,000 characters at most.");
export const patterns = z.array(text).max(100, "it may have 100 entries at most.").optional();
/** What the caller last saw. Without it, the change is made whatever has happened since. */
export const revision = text.optional();

/** The record is no longer as the caller saw it. `revision` is its present one. */
export class Conflict extends UserError {
  constructor(
    message: string,
    readonly revision?: string,
  ) {
    super(message);
  }
}

export function requireRevision(seen: string | undefined, present: string, what: string, now: string): void {
  if (seen !== undefined && seen !== present)
    throw new Conflict(`This ${what} was changed elsewhere, so nothing was saved. It is now: ${now}`, present);
}
