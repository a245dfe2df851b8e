import { DEFAULT_HOST, hostNamed } from "../../hosts/registry.ts";
import type { Block } from "../../model/blocks/block.ts";
import { fitBlocks, joinBlocks } from "../../model/blocks/fit.ts";
import type { HostName } from "./event.ts";

/**
 * The text that an agent would get: escaped, redacted, and cut by whole items to each block's budget and to the
 * agent's cap.
 *
 * ```ts
 * import { lines, renderBlocks } from "tidemark";
 *
 * const block = { tag: "on-call", budget: 50, reason: "always", sections: [lines("Deploys are frozen.")] };
 * console.log(renderBlocks([block], { host: "gemini-cli" }));
 * // > [on-call]
 * // > Deploys are frozen.
 * // > [/on-call]
 * ```
 */
export function renderBlocks(blocks: Block[], options: { host?: HostName } = {}): string {
  const { markup, cap } = hostNamed(options.host ?? DEFAULT_HOST);
  return joinBlocks(fitBlocks(blocks, markup, cap));
}
