import { DEFAULT_HOST, HOSTS, hostNamed } from "../hosts/registry.ts";
import { hookOf } from "../hosts/shared/payload.ts";
import { messageOf, UserError } from "../lib/errors.ts";
import { writeFully } from "../lib/streams.ts";
import { VERSION } from "../lib/version.ts";
import type { Env } from "../model/event.ts";
import { HOOK_NAMES } from "../model/hooks.ts";
import type { Host } from "../model/host.ts";
import { parseBoolean } from "../workspace/config/values.ts";
import { homeFor, processEnv } from "../workspace/home.ts";
import { writeLog } from "../workspace/log.ts";
import { runEvent } from "./pipelines.ts";
import { readPayload } from "./stdin.ts";
import { runWrapped, splitWrapped } from "./wrapped-status-line.ts";

const STDOUT_TIMEOUT_MS = 500;
const REWIRE = 'Run "tidemark install-hooks" to repair the wiring.';

function hostFrom(args: string[]): Host {
  const words = args.flatMap((arg) => (arg.startsWith("--host=") ? ["--host", arg.slice("--host=".length)] : arg));
  if (words.length === 0) return hostNamed(DEFAULT_HOST);
  if (words.length === 2 && words[0] === "--host") return hostNamed(words[1] ?? "");
  throw new UserError(
    `unknown arguments "${args.join(" ")}". Run "tidemark install-hooks" to bring the wiring and the binaries in line.`,
  );
}

async function answer(name: string | undefined, args: string[], env: Env): Promise<void> {
  const print = (text: string): void => writeFully(1, text, STDOUT_TIMEOUT_MS);
  if (args[0] === "--version") return print(`${VERSION}\n`);
  const named = HOOK_NAMES.find((hook) => hook === name);
  if (name !== undefined && !named) throw new UserError(`unknown hook name. ${REWIRE}`);
  const payload = await readPayload();
  const { wrapped, rest } =
    (named ?? "statusline") === "statusline" ? splitWrapped(args) : { rest: args, wrapped: undefined };
  const usersLine = wrapped && runWrapped(wrapped, payload.text, env);
  if (usersLine) print(`${usersLine}\n`);
  if (parseBoolean(env.TIDEMARK_DISABLE)) return;

  const host = hostFrom(rest);
  if (HOSTS.some((other) => other !== host && other.sentAsAnother?.(payload.json, env))) return;
  const hook = named ?? hookOf(payload.json, host.events);
  const event = hook && host.decode(hook, payload.json, env);
  if (!event)
    throw new UserError(`stdin: not an event that ${named ? `the ${named} hook` : "any hook"} serves. ${REWIRE}`);
  if (host.ignores?.(event, env)) return;
  const result = await runEvent({ host, event, env });
  print(result.output);
  result.confirm();
}

/**
 * A hook process from start to end. Whatever happens it exits 0: any other status can block the user's agent.
 * With no name, as for a binary that the user has renamed, the payload tells which hook is meant.
 */
export async function runNamedHook(name: string | undefined, args: string[]): Promise<never> {
  const env = processEnv();
  try {
    await answer(name, args, env);
  } catch (error) {
    const source = HOOK_NAMES.find((hook) => hook === name) ?? "hook";
    if (!parseBoolean(env.TIDEMARK_DISABLE)) writeLog(homeFor(env), source, messageOf(error));
  }
  process.exit(0);
}
