import type { Feature } from "../features/feature.ts";
import { DEFAULT_HOST, hostNamed } from "../hosts/registry.ts";
import { messageOf, UserError } from "../lib/errors.ts";
import { writeFully } from "../lib/streams.ts";
import { VERSION } from "../lib/version.ts";
import type { Env, HookName } from "../model/event.ts";
import type { Host } from "../model/host.ts";
import { parseBoolean } from "../workspace/config/values.ts";
import { homeFor, processEnv } from "../workspace/home.ts";
import { writeLog } from "../workspace/log.ts";
import { runFeatures } from "./run-hook.ts";
import { readPayload } from "./stdin.ts";

const STDOUT_TIMEOUT_MS = 500;

function hostFrom(args: string[]): Host {
  const words = args.flatMap((arg) => (arg.startsWith("--host=") ? ["--host", arg.slice("--host=".length)] : arg));
  if (words.length === 0) return hostNamed(DEFAULT_HOST);
  if (words.length === 2 && words[0] === "--host") return hostNamed(words[1] ?? "");
  throw new UserError(
    `unknown arguments "${args.join(" ")}". Run "tidemark install-hooks" to bring the wiring and the binaries in line.`,
  );
}

/** Text to print before the hook's own output, given the raw payload. */
type Preface = (payload: string, env: Env) => Promise<string>;

/** A hook process from start to end. Whatever happens it exits 0: any other status can block the user's agent. */
export async function hookMain(
  hook: HookName,
  features: Feature[],
  args = process.argv.slice(2),
  preface?: Preface,
): Promise<never> {
  const env = processEnv();
  const print = (text: string): void => writeFully(1, text, STDOUT_TIMEOUT_MS);
  try {
    if (args[0] === "--version") {
      print(`${VERSION}\n`);
      process.exit(0);
    }
    const payload = await readPayload();
    const before = await preface?.(payload.text, env);
    if (before) print(`${before}\n`);
    if (!parseBoolean(env.TIDEMARK_DISABLE)) {
      const host = hostFrom(args);
      const event = host.decode(hook, payload.json, env);
      if (!event)
        throw new UserError(
          `stdin: not an event that the ${hook} hook serves. Run "tidemark install-hooks" to repair the wiring.`,
        );
      if (host.isDuplicate?.(event, env)) process.exit(0);
      const result = await runFeatures({ host, event, features, env });
      print(result.output);
      result.confirm();
    }
  } catch (error) {
    if (!parseBoolean(env.TIDEMARK_DISABLE)) writeLog(homeFor(env), hook, messageOf(error));
  }
  process.exit(0);
}
