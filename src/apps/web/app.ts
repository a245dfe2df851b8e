import { type Context, Hono, type MiddlewareHandler } from "hono";
import { ZodError } from "zod";
import { ChangedError } from "../../knowledge/rules/decisions.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import { parseObject } from "../../lib/json.ts";
import { createSessionViewer } from "../../ops/views/sessions.ts";
import type { Runtime } from "../../session/session.ts";
import { ICON, page, refusalPage, SCRIPT, STYLE } from "./page.ts";
import { Conflict } from "./routes/route.ts";
import { ROUTES } from "./routes.ts";
import { createHistory } from "./undo.ts";
import { createViewCache } from "./views/cache.ts";

export interface AppOptions {
  /** Called for each request, so that a change of config shows at once. */
  runtime(): Runtime;
  token: string;
  port(): number;
}

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " +
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

function isSameSecret(given: string, token: string): boolean {
  let difference = given.length ^ token.length;
  for (let index = 0; index < token.length; index++) difference |= given.charCodeAt(index) ^ token.charCodeAt(index);
  return difference === 0;
}

/** A person who opens an address gets a page, and a program gets JSON. */
function refuse(c: Context, status: 401 | 403 | 404, error: string): Response {
  return c.req.header("Accept")?.includes("text/html") ? c.html(refusalPage(error), status) : c.json({ error }, status);
}

/** The token is never a cookie, which a browser would also send to every other port of this machine. */
function gate({ token, port }: AppOptions): MiddlewareHandler {
  return async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const ours = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port()}`).host);
    const host = c.req.header("Host") ?? "";
    if (!ours.includes(host)) return refuse(c, 403, "This is not the dashboard's address.");
    if ((c.req.header("Origin") ?? `http://${host}`) !== `http://${host}`)
      return refuse(c, 403, "Requests from other sites are refused.");
    const inAddress = c.req.method === "GET" ? c.req.query("token") : undefined;
    if (!isSameSecret(c.req.header("Authorization")?.replace("Bearer ", "") ?? inAddress ?? "", token))
      return refuse(c, 401, 'The token is missing or out of date. Open the address that "tidemark ui" printed.');
    return next();
  };
}

async function inputOf({ req }: Context): Promise<object> {
  const { token: _, ...query } = req.query();
  const given = req.method === "GET" ? query : parseObject((await req.text()) || "{}");
  if (!given) throw new UserError("the request's body is not a JSON object.");
  return { ...given, ...req.param() };
}

export function createApp(options: AppOptions): Hono {
  const app = new Hono();
  const lasting = { sessions: createSessionViewer(), history: createHistory(), cached: createViewCache() };
  const asset = (type: string, body: string) => (c: Context) =>
    c.body(body, 200, { "Content-Type": `${type}; charset=utf-8` });
  app.use(gate(options));
  app.get("/", asset("text/html", page(options.token)));
  app.get("/main.js", asset("text/javascript", SCRIPT));
  app.get("/style.css", asset("text/css", STYLE));
  app.get("/icon.svg", asset("image/svg+xml", ICON));
  for (const { method, path, answer } of ROUTES)
    app.on(method, path, async (c) => c.json(answer({ ...options.runtime(), ...lasting }, await inputOf(c))));
  app.notFound((c) => refuse(c, 404, "There is no such page."));
  app.onError((error, c) => {
    if (error instanceof ZodError)
      return c.json(
        { error: error.issues.map(({ path, message }) => `${path.join(".") || "input"}: ${message}`).join("; ") },
        400,
      );
    if (error instanceof Conflict) return c.json({ error: error.message, revision: error.revision }, 409);
    if (error instanceof ChangedError) return c.json({ error: error.message }, 409);
    return c.json({ error: messageOf(error) }, error instanceof UserError ? 400 : 500);
  });
  return app;
}
