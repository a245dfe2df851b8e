import { writeFully } from "../../lib/streams.ts";
import { VERSION } from "../../lib/version.ts";
import { HOOK_NAMES } from "../../model/event.ts";

async function runHook(name: string | undefined, args: string[]): Promise<never> {
  const { runNamedHook } = await import("../../runner/by-name.ts");
  return runNamedHook(
    HOOK_NAMES.find((hook) => hook === name),
    args,
  );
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
