import { writeFully } from "../../lib/streams.ts";
import { VERSION } from "../../lib/version.ts";

async function runHook(name: string, args: string[]): Promise<never> {
  return (await import("../../runner/main.ts")).runNamedHook(name, args);
}

/** Hooks bypass the argument parser: they must start fast, and exit 0 whatever they are given. */
async function main(words: string[]): Promise<never> {
  const [first, second, ...rest] = words;
  const asksForHelp = words.includes("--help") || words.includes("-h");
  if (first === "hook" && second !== undefined && !asksForHelp) return runHook(second, rest);
  if (first === "memory" && second === "propose" && rest.includes("--hook") && !asksForHelp) {
    return runHook(
      "session-end",
      rest.filter((word) => word !== "--hook"),
    );
  }
  if (first === "--version" || first === "-v") {
    writeFully(1, `${VERSION}\n`, Infinity);
    process.exit(0);
  }
  const [{ dispatch }, { ROOT }] = await Promise.all([import("./dispatch.ts"), import("./root.ts")]);
  process.exit(await dispatch(ROOT, words));
}

void main(process.argv.slice(2));
