import { fingerprint, plural } from "../lib/text.ts";
import type { Feature, HookContext, Outcome } from "./feature.ts";

/** Tells the user of broken files once a session, and logs each. `consequence` says what happens meanwhile. */
export function tellOnce(context: HookContext, problems: string[], consequence: string): Outcome | undefined {
  const [first] = problems;
  if (first === undefined) return undefined;
  // With no journal to remember it in, the start of a session is the one time to say it.
  if (!context.journal.claim(`problem-${fingerprint(problems.join())}`, "session", context.start !== undefined))
    return undefined;
  for (const problem of problems.slice(0, 10)) context.log(problem);
  const others = problems.length > 1 ? ` "tidemark doctor" lists ${plural(problems.length - 1, "more problem")}.` : "";
  return { notice: `${first} ${consequence}${others}` };
}

export const configProblems: Feature = {
  name: "config",
  run: (context) => {
    const { problems, unsure } = context.workspace;
    return tellOnce(
      context,
      problems,
      unsure ? "Until then nothing is erased, and your privacy settings hold." : "The other settings apply.",
    );
  },
};
