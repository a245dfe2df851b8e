import { UserError } from "../../../lib/errors.ts";
import type { Runtime } from "../../../session/session.ts";
import { action } from "../command.ts";
import { paint, print } from "../output.ts";
import { openRuntime } from "../runtime.ts";

export const DASHBOARD_FLAGS = {
  port: { type: "string", valueHint: "N", description: "The dashboard's port on 127.0.0.1; a free one by default" },
  open: { type: "boolean", default: true, description: "Print the dashboard's address, and open no browser" },
} as const;

/** Serves until the user interrupts it. */
export async function runDashboard(
  runtime: () => Runtime,
  { port = "0", open }: { port?: string; open: boolean },
): Promise<void> {
  if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535)
    throw new UserError(`--port is "${port}". Use a number up to 65535.`);
  const { openInBrowser, serveDashboard } = await import("../../web/server.ts");
  const url = serveDashboard(runtime, Number(port));
  const interrupted = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, resolve);
  });
  print(url, paint("dim", "The dashboard is running. Its address holds this run's key. Ctrl-C stops it."));
  if (open) openInBrowser(url);
  await interrupted;
}

export const ui = action({
  description: "Open the dashboard: sessions, review, memories, guards and recall",
  args: DASHBOARD_FLAGS,
  examples: ["tidemark ui", "tidemark ui --port 4100 --no-open"],
  run(args) {
    // Problems with the config are shown once, not at every request.
    openRuntime();
    return runDashboard(() => openRuntime({ quiet: true }), args);
  },
});
