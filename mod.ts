/**
 * tidemark's core, for Bun and Deno. Nothing here stores anything or starts a process.
 * docs/library.md has an example of each function.
 *
 * @module
 */

export { renderBlocks } from "./src/apps/library/blocks.ts";
export type { HostName } from "./src/apps/library/event.ts";
export { type Answer, type Feature, type FeatureContext, type HookOptions, runHook } from "./src/apps/library/hook.ts";
export { type Fill, foldSnapshot, type ReadOptions, readFill } from "./src/apps/library/transcript.ts";
export { type QualityOptions, qualityFrameworkBlock } from "./src/features/rules/quality-framework.ts";
export { type Correction, detectCorrections } from "./src/knowledge/memory/detect/index.ts";
export { type Block, type Item, lines, type Section } from "./src/model/blocks/block.ts";
export type { Todo, ToolCall } from "./src/model/tool.ts";
export type { Snapshot } from "./src/session/snapshot/snapshot.ts";
export type { Tier } from "./src/session/tiers.ts";
