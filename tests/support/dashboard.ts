import { join } from "node:path";
import { DIST } from "./sandbox.ts";

/** Starts `tidemark ui`, or another command that serves the dashboard, in a sandbox. */
export async function dashboard(box, command = ["ui"]) {
  const child = Bun.spawn([join(DIST, "tidemark"), ...command, "--no-open"], {
    cwd: box.cwd,
    env: box.env,
    stdout: "pipe",
    stderr: "pipe",
  });
  const { value } = await child.stdout.getReader().read();
  if (!value) throw new Error(await child.stderr.text());
  const url = new URL(Buffer.from(value).toString().split("\n")[0]);
  const token = url.searchParams.get("token");
  const request = (method, path, { body, headers } = {}) =>
    fetch(new URL(path, url), {
      method,
      headers: { Authorization: `Bearer ${token}`, ...headers },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
  const stop = () => {
    child.kill("SIGINT");
    return child.exited;
  };
  return {
    url,
    token,
    request,
    get: async (path) => (await request("GET", path)).json(),
    /** The status, with the answer's fields. */
    async send(method, path, body) {
      const response = await request(method, path, { body });
      return { ...(await response.json()), http: response.status };
    },
    stop,
    [Symbol.asyncDispose]: stop,
  };
}
