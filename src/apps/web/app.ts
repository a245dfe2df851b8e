import { type Context, Hono, type MiddlewareHandler } from "hono";
import { ZodError } from "zod";
import { messageOf, UserError } from "../../lib/errors.ts";
import { parseObject } from "../../lib/json.ts";
import { createSessionLister } from "../../ops/views/sessions.ts";
import type { Runtime } from "../../session/session.ts";
import { ICON, page, SCRIPT, STYLE } from "./page.ts";
import { ROUTES } from "./routes.ts";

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

/** The token is never a cookie, which a browser would also send to every other port of this machine. */
function gate({ token, port }: AppOptions): MiddlewareHandler {
  return async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const ours = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port()}`).host);
    const host = c.req.header("Host") ?? "";
    if (!ours.includes(host)) return c.json({ error: "This is not the dashboard's address." }, 403);
    if ((c.req.header("Origin") ?? `http://${host}`) !== `http://${host}`)
      return c.json({ error: "Requests from other sites are refused." }, 403);
    const inAddress = c.req.method === "GET" ? c.req.query("token") : undefined;
    if (!isSameSecret(c.req.header("Authorization")?.replace("Bearer ", "") ?? inAddress ?? "", token))
      return c.json(
        { error: 'The token is missing or out of date. Open the address that "tidemark ui" printed.' },
        401,
      );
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
  const listSessions = createSessionLister();
  const asset = (type: string, body: string) => (c: Context) =>
    c.body(body, 200, { "Content-Type": `${type}; charset=utf-8` });
  app.use(gate(options));
  app.get("/", asset("text/html", page(options.token)));
  app.get("/main.js", asset("text/javascript", SCRIPT));
  app.get("/style.css", asset("text/css", STYLE));
  app.get("/icon.svg", asset("image/svg+xml", ICON));
  for (const { method, path, answer } of ROUTES)
    app.on(method, path, async (c) => c.json(answer({ ...options.runtime(), listSessions }, await inputOf(c))));
  app.notFound((c) => c.json({ error: "There is no such page." }, 404));
  app.onError((error, c) => {
    if (error instanceof ZodError)
      return c.json(
        { error: error.issues.map(({ path, message }) => `${path.join(".") || "input"}: ${message}`).join("; ") },
        400,
      );
    return c.json({ error: messageOf(error) }, error instanceof UserError ? 400 : 500);
  });
  return app;
}
