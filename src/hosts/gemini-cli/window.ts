import { peekText } from "../../lib/files.ts";
import { asCount, asObject, type Json, parseObject } from "../../lib/json.ts";
import type { WindowFacts, WorkingWindow } from "../../model/host.ts";
import { settingsFiles, systemDefaults } from "./paths.ts";

const WINDOW = 1_048_576;
const GEMMA_WINDOW = 256_000;
const DEFAULT_THRESHOLD = 0.5;

/** Strings are matched too, so that a `//` in one is not taken for a comment. */
function parseWithComments(text: string): Json | undefined {
  return parseObject(text.replace(/("(?:[^"\\]|\\.)*"?)|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, "$1"));
}

function compression({ env, root }: WindowFacts): { threshold: number; managed: boolean } {
  let threshold = DEFAULT_THRESHOLD;
  let managed = false;
  // The host reads the settings of the folder that it was started in, which need not be the repository's root.
  for (const path of [systemDefaults(env), ...settingsFiles(env, env.GEMINI_PROJECT_DIR || root)]) {
    const text = peekText(path) ?? "";
    if (!text.includes("compressionThreshold") && !text.includes("contextManagement")) continue;
    const { model, experimental } = parseWithComments(text) ?? {};
    threshold = asCount(asObject(model).compressionThreshold) || threshold;
    managed = (asObject(experimental).contextManagement ?? managed) === true;
  }
  return { threshold, managed };
}

/** The working window ends where the host compresses. A first turn can run past it, since the host cuts only at a prompt. */
export function workingWindow(facts: WindowFacts): WorkingWindow {
  const { threshold, managed } = compression(facts);
  const size = facts.model?.startsWith("gemma-4") ? GEMMA_WINDOW : WINDOW;
  const compactsAt = managed || threshold > 1 ? null : Math.ceil(size * threshold);
  if (facts.configured) return { window: facts.configured, compactsAt, source: "config" };
  return { window: compactsAt ?? size, compactsAt, source: facts.model ? "model" : "assumed" };
}
