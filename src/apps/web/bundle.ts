/** Runs before the CLI is built. `page.ts` embeds the results, as text. */
import { join } from "node:path";

export async function bundleDashboard(): Promise<void> {
  for (const [source, name] of [
    ["main.tsx", "script.txt"],
    ["styles/index.css", "style.txt"],
  ] as const) {
    const { outputs } = await Bun.build({
      entrypoints: [join(import.meta.dir, "client", source)],
      minify: true,
      jsx: { runtime: "automatic", importSource: "preact", development: false },
    });
    for (const output of outputs) await Bun.write(join(import.meta.dir, "built", name), output);
  }
}
