import { describeGuard, suggestGuard } from "../../../../knowledge/guards/offer.ts";
import type { Store } from "../../../../knowledge/memory/store/store.ts";
import {
  addMemory,
  approveMemory,
  type Decision,
  editMemory,
  enforceMemory,
  rejectMemory,
} from "../../../../knowledge/rules/decisions.ts";
import { forgetMemory } from "../../../../knowledge/rules/forget.ts";
import { UserError } from "../../../../lib/errors.ts";
import { action, JSON_FLAG } from "../../command.ts";
import { report } from "../../output.ts";
import { openRuntime } from "../../runtime.ts";
import {
  consequenceLines,
  guardsGoneLines,
  ID_ARG,
  LANGUAGE_FLAG,
  overBudgetLines,
  parseId,
  scopeFlag,
  scopeLabel,
  useStore,
} from "./shared.ts";

const GUARD_FLAG = { guard: { type: "boolean", description: "Also turn on the guard that enforces it" } } as const;
const REPLACE_FLAG = {
  replace: { type: "boolean", description: "Replace every memory that it contradicts, in any scope" },
} as const;

function guardLines({ memory: { id, text, status } }: Decision, guard: string | null): string[] {
  const draft = status === "approved" ? suggestGuard(text) : undefined;
  if (!draft) return [];
  return guard
    ? [`The guard ${guard} will ${describeGuard(draft)}.`]
    : [`A guard could ${describeGuard(draft)}. To turn it on: tidemark memory approve ${id} --guard`];
}

/** If the guard cannot be added, the decision is not kept either. */
function decide(verb: string, flags: { json?: boolean; guard?: boolean }, change: (store: Store) => Decision): void {
  const { decision, guard, budget } = useStore(openRuntime(), (store) => {
    const done = store.write(() => {
      const decision = change(store);
      return { decision, guard: flags.guard ? enforceMemory(store, decision.memory.id) : null };
    });
    return { ...done, budget: done.decision.memory.status === "approved" ? overBudgetLines(store) : [] };
  });
  const { memory, ...consequences } = decision;
  report(flags.json, { ...memory, ...consequences, guard }, () => [
    `${verb} ${memory.id} (${scopeLabel(memory)}): ${memory.text}`,
    ...consequenceLines(decision),
    ...guardLines(decision, guard),
    ...budget,
  ]);
}

export const add = action({
  description: "Store a rule, approved",
  args: {
    text: { type: "positional", required: true, description: "The rule, in quotes" },
    scope: scopeFlag("Where it holds; this project by default"),
    ...LANGUAGE_FLAG,
    ...REPLACE_FLAG,
    ...GUARD_FLAG,
    ...JSON_FLAG,
  },
  examples: [
    'tidemark memory add "Use pnpm, not npm" --guard',
    'tidemark memory add "Answer briefly" --scope universal',
  ],
  run: ({ text, scope, language, replace, ...flags }) =>
    decide("Added", flags, (store) => addMemory(store, text, { scope, language }, replace ? "all" : "none")),
});

export const approve = action({
  description: "Approve a proposal; it replaces a memory of its scope that it contradicts",
  args: {
    ...ID_ARG,
    ...REPLACE_FLAG,
    "keep-both": { type: "boolean", description: "Replace nothing" },
    ...GUARD_FLAG,
    ...JSON_FLAG,
  },
  examples: ["tidemark memory approve 7", "tidemark memory approve 7 --guard"],
  run({ id, replace, "keep-both": keepBoth, ...flags }) {
    if (replace && keepBoth) throw new UserError("--replace and --keep-both exclude each other. Give one.");
    const replacing = replace ? "all" : keepBoth ? "none" : undefined;
    decide("Approved", flags, (store) => approveMemory(store, parseId(id), replacing));
  },
});

export const reject = action({
  description: "Reject a proposal, so that it is not proposed again",
  args: { ...ID_ARG, ...JSON_FLAG },
  examples: ["tidemark memory reject 7"],
  run: ({ id, json }) => decide("Rejected", { json }, (store) => rejectMemory(store, parseId(id))),
});

export const edit = action({
  description: "Change a memory's text or scope",
  args: {
    ...ID_ARG,
    words: { type: "positional", required: false, description: "The new text, in quotes" },
    text: { type: "string", valueHint: "TEXT", description: "The same, as an option" },
    scope: scopeFlag("The new scope"),
    ...LANGUAGE_FLAG,
    ...JSON_FLAG,
  },
  examples: ['tidemark memory edit 7 "Use pnpm 10, not npm"', "tidemark memory edit 7 --scope universal"],
  run({ id, words, text = words, scope, language, json }) {
    if (text === undefined && !scope && !language)
      throw new UserError("nothing to change. Give a new text, or --scope.");
    decide("Changed", { json }, (store) => editMemory(store, parseId(id), { text, scope, language }));
  },
});

export const forget = action({
  description: "Erase a memory and its guard, and never propose it again",
  args: { ...ID_ARG, ...JSON_FLAG },
  examples: ["tidemark memory forget 7"],
  run({ id, json }) {
    const runtime = openRuntime();
    const forgotten = useStore(runtime, (store) => forgetMemory(store, parseId(id)));
    const { home, config } = runtime.workspace;
    const remains = [
      ...(forgotten.erased ? [] : ["old pages of memory.db, until the process that is reading it has finished"]),
      ...forgotten.twins.map((twin) => `memory ${twin}, which says the same`),
      "your agents' own transcripts, your exports, and any damaged store that was set aside",
      'the recall index ("tidemark recall --forget-session ID" removes a session)',
      `what past sessions were told ("tidemark explain --history"), their other records in ${home.path("sessions")}, and checkpoints, for ${config["retention.days"]} days`,
    ];
    report(json, { ...forgotten, remains }, () => [
      `Forgot ${forgotten.id}. It will not be proposed again.`,
      ...guardsGoneLines(forgotten.removed_guards),
      "Its words may remain in:",
      ...remains.map((where) => `  - ${where}`),
    ]);
  },
});
