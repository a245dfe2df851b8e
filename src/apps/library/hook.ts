import type { Feature as RunnerFeature } from "../../features/feature.ts";
import { DEFAULT_HOST, hostNamed } from "../../hosts/registry.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import { isObject, parseObject } from "../../lib/json.ts";
import type { Block } from "../../model/blocks/block.ts";
import type { Env } from "../../model/event.ts";
import { runPipeline } from "../../runner/run-hook.ts";
import type { Snapshot } from "../../session/snapshot/snapshot.ts";
import { loadSnapshot } from "../../session/snapshot/store.ts";
import { parseBoolean } from "../../workspace/config/values.ts";
import { type HostName, type PublicEvent, type PublicHook, publicEvent } from "./event.ts";
import { type Fill, publicFill } from "./transcript.ts";

/** What a feature may know about one hook call, in the same terms on every agent. */
export interface FeatureContext {
  event: PublicEvent;
  /** The worktree's top folder. */
  root: string;
  /** Reads only the transcript's end. */
  fill(): Fill;
  snapshot(): Snapshot;
}

export interface Answer {
  /** For the model. */
  block?: Block;
  /** A short line for the user. */
  notice?: string;
  /** In the `pre-tool` hook: refuses the call, with this as the reason that the model reads. */
  refusal?: Block;
}

/** A function from an event to something to say, or to nothing. */
export interface Feature {
  name: string;
  run(context: FeatureContext): Answer | undefined | Promise<Answer | undefined>;
  /** Also run for a subagent's events. They carry the parent's session id, so `fill` and `snapshot` are the parent's. */
  forSubagents?: boolean;
}

export interface HookOptions {
  hook: PublicHook;
  /** What the agent sent on stdin, as text or parsed. */
  payload: string | object;
  features: Feature[];
  /** The default is `claude-code`. */
  host?: HostName;
  /** The default is this process's variables. */
  env?: Env;
  /** Gets a bad payload's error, and each feature's. By default they go to stderr. */
  onError?(error: Error): void;
}

function forRunner(feature: Feature, report: (source: string, cause: unknown) => void): RunnerFeature {
  return {
    name: feature.name,
    forSubagents: feature.forSubagents,
    async run(context) {
      try {
        const answer = await feature.run({
          event: publicEvent(context.event),
          root: context.workspace.root,
          fill: () => publicFill(context.reading()),
          snapshot: () => loadSnapshot(context),
        });
        const { block, notice, refusal } = answer ?? {};
        return { block, notice, refusal: context.event.kind === "pre-tool" ? refusal : undefined };
      } catch (cause) {
        report(feature.name, cause);
        return undefined;
      }
    },
  };
}

/**
 * Runs your features on an agent's payload, and returns the exact text to write to stdout. It does not throw, and a
 * feature that does harms no other. tidemark's own features are not run: wire your hook beside theirs.
 *
 * ```ts
 * import { runHook } from "tidemark";
 *
 * const hello = { name: "hello", run: () => ({ notice: "Hello." }) };
 * const output = await runHook({ hook: "prompt", payload: { session_id: "s1", cwd: "." }, features: [hello] });
 * console.log(output.includes("Hello."));
 * // > true
 * ```
 */
export async function runHook(options: HookOptions): Promise<string> {
  const { hook, payload, env = process.env, onError = (error) => console.error(error.message) } = options;
  const report = (source: string, cause: unknown): void =>
    onError(new Error(`${source}: ${messageOf(cause)}`, { cause }));
  if (parseBoolean(env.TIDEMARK_DISABLE)) return "";
  try {
    const host = hostNamed(options.host ?? DEFAULT_HOST);
    const json = typeof payload === "string" ? parseObject(payload) : payload;
    if (!isObject(json)) throw new UserError("the payload is not a JSON object. Pass all that came on stdin.");
    const event = host.decode(hook, json, env);
    if (!event) throw new UserError("the payload is of an event that this hook does not serve. Check the wiring.");
    const features = options.features.map((feature) => forRunner(feature, report));
    // The session's journal belongs to tidemark's own hooks, and the caller's features take the time that they need.
    return (await runPipeline({ host, event, env, readOnly: true, deadline: Infinity }, { decide: features })).output;
  } catch (cause) {
    report(hook, cause);
    return "";
  }
}
