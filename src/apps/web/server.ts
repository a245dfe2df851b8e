import { spawn } from "node:child_process";
import { messageOf, UserError } from "../../lib/errors.ts";
import type { Runtime } from "../../session/session.ts";
import { createApp } from "./app.ts";

const LOOPBACK = "127.0.0.1";
const MAX_BODY_BYTES = 256 * 1024;
/** The first recall query may have many sessions to index. */
const IDLE_SECONDS = 120;

/** Returns the address, token included. Port 0 takes any free one. */
export function serveDashboard(runtime: () => Runtime, port: number): string {
  const token = Buffer.from(crypto.getRandomValues(new Uint8Array(24))).toString("base64url");
  let bound = port;
  const { fetch } = createApp({ runtime, token, port: () => bound });
  try {
    const limits = { maxRequestBodySize: MAX_BODY_BYTES, idleTimeout: IDLE_SECONDS };
    bound = Bun.serve({ hostname: LOOPBACK, port, development: false, ...limits, fetch }).port ?? port;
  } catch (cause) {
    throw new UserError(`cannot listen on port ${port} (${messageOf(cause)}). Leave out --port for a free one.`, {
      cause,
    });
  }
  return `http://${LOOPBACK}:${bound}/?token=${token}`;
}

/** Where there is no browser, the printed address is all that the user needs. */
export function openInBrowser(url: string): void {
  const openers: Record<string, string[]> = { darwin: ["open"], win32: ["rundll32", "url.dll,FileProtocolHandler"] };
  const [program = "", ...args] = openers[process.platform] ?? ["xdg-open"];
  spawn(program, [...args, url], { stdio: "ignore", detached: true })
    .on("error", () => undefined)
    .unref();
}
