import { asCount, asObject } from "../../lib/json.ts";
import type { WindowFacts, WorkingWindow } from "../../model/host.ts";
import { peekSettings } from "../shared/peek-settings.ts";
import { settingsFiles, systemDefaults } from "./paths.ts";

const WINDOW = 1_048_576;
const GEMMA_WINDOW = 256_000;
const DEFAULT_THRESHOLD = 0.5;

function compression({ env, root }: WindowFacts): { threshold: number; managed: boolean } {
  let threshold = DEFAULT_THRESHOLD;
  let managed = false;
  // The host reads the settings of the folder that it was started in, which need not be the repository's root.
  const files = [systemDefaults(env), ...settingsFiles(env, env.GEMINI_PROJECT_DIR || root)];
  for (const { model, experimental } of peekSettings(files, ["compressionThreshold", "contextManagement"])) {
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
