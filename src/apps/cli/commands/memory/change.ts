import { describeGuard } from "../../../../knowledge/guards/offer.ts";
import { getMemory } from "../../../../knowledge/memory/store/rows.ts";
import type { Store } from "../../../../knowledge/memory/store/store.ts";
import {
  addMemory,
  approveMemory,
  type Decision,
  editMemory,
  enforceMemory,
  noGuardFor,
  type RuleChoice,
  rejectMemory,
} from "../../../../knowledge/rules/decisions.ts";
import { draftFor, guardsOf } from "../../../../knowledge/rules/linked-guards.ts";
import { reviewItem } from "../../../../knowledge/rules/review.ts";
import { shareMemory } from "../../../../knowledge/rules/team.ts";
import { UserError } from "../../../../lib/errors.ts";
import type { Runtime } from "../../../../session/session.ts";
import { action, JSON_FLAG } from "../../command.ts";
import { report } from "../../output.ts";
import { openRuntime } from "../../runtime.ts";
import {
  consequenceLines,
  ID_ARG,
  IDS_ARG,
  instructionLine,
  isTeamId,
  LANGUAGE_FLAG,
  overBudgetLines,
  parseId,
  pathFlags,
  scopeFlag,
  scopeLabel,
  splitIds,
  tellingLabels,
  useStore,
} from "./shared.ts";
import { addForTeam, editForTeam, reportTeamChange } from "./team.ts";

const GUARD_FLAG = { guard: { type: "boolean", description: "Also turn on the guard that enforces it" } } as const;
const REPLACE_FLAG = {
  replace: { type: "boolean", description: "Replace every memory that it contradicts, in any scope" },
} as const;
const TELLING_FLAGS = {
  pin: { type: "boolean", description: "Always tell it" },
  path: {
    type: "string",
    valueHint: "GLOB",
    description: "Tell it when the agent touches a matching file; repeatable",
  },
} as const;
const TEAM_FLAG = {
  team: { type: "boolean", description: "Write it to .tidemark/rules.md, for everyone who clones" },
} as const;

function tellingChoice(pin: boolean | undefined, paths: string[]): RuleChoice {
  return { pinned: pin, paths: paths.length > 0 ? paths : undefined };
}

function requireNoScope({ scope, language }: RuleChoice): void {
  if (language || (scope && scope !== "project"))
    throw new UserError("a team rule holds in its repository. Leave out --scope and --language.");
}

interface Outcome extends Decision {
  /** The guard that was turned on. Null if none was asked for, or the rule offers none. */
  guard: string | null;
}

function describe(
  store: Store,
  { hosts }: Runtime,
  verb: string,
  outcome: Outcome,
  wantsGuard = false,
): { data: object; lines: string[] } {
  const { memory, undo: _, ...consequences } = outcome;
  const { id, text, status } = memory;
  const item = status === "approved" ? reviewItem(store, memory, hosts) : undefined;
  const guards = guardsOf(store, memory);
  const lines = [
    `${verb} ${id} (${[scopeLabel(memory), ...tellingLabels(memory)].join(", ")}): ${text}`,
    ...consequenceLines(outcome),
    item?.contradicts && instructionLine(item.contradicts),
    ...guards.map(
      (each) => `The guard ${each.id} ${each.enabled ? "will" : "is off, and would"} ${describeGuard(each)}.`,
    ),
    guards.length === 0 &&
      item?.guard &&
      `A guard could ${item.guard.description}. To turn it on: tidemark memory approve ${id} --guard`,
    guards.length === 0 && wantsGuard && `It has no guard: ${noGuardFor(text)}`,
    item?.offered_paths.length &&
      !memory.pinned &&
      `To tell it only there: tidemark memory edit ${id} ${pathFlags(item.offered_paths)}`,
  ];
  return { data: { ...memory, ...consequences }, lines: lines.filter((line) => typeof line === "string") };
}

/** All of the decisions are kept, or none. With one, the JSON is its object, and with several an array. */
function decide(
  verb: string,
  flags: { json?: boolean; guard?: boolean },
  decideAll: (store: Store) => Decision[],
): void {
  const runtime = openRuntime();
  const { results, budget } = useStore(runtime, (store) => {
    const outcomes = store.write(() =>
      decideAll(store).map((decision): Outcome => {
        // A later decision may have replaced this one's memory.
        const memory = getMemory(store, decision.memory.id);
        const enforces = flags.guard && memory.status === "approved" && draftFor(store, memory);
        return { ...decision, memory, guard: enforces ? enforceMemory(store, memory.id) : null };
      }),
    );
    return {
      results: outcomes.map((outcome) => describe(store, runtime, verb, outcome, flags.guard)),
      budget: outcomes.some(({ memory }) => memory.status === "approved") ? overBudgetLines(store) : [],
    };
  });
  const data = results.map((each) => each.data);
  report(flags.json, data.length === 1 ? data[0] : data, () => [...results.flatMap(({ lines }) => lines), ...budget]);
}

/** A wrong id stops the command before any guard is touched. */
function knownIds(store: Store, words: string[]): number[] {
  return splitIds(words).map((word) => getMemory(store, parseId(word)).id);
}

export const add = action({
  description: "Store a rule, approved",
  args: {
    text: { type: "positional", required: true, description: "The rule, in quotes" },
    scope: scopeFlag("Where it holds; this project by default"),
    ...LANGUAGE_FLAG,
    ...TELLING_FLAGS,
    ...TEAM_FLAG,
    ...REPLACE_FLAG,
    ...GUARD_FLAG,
    ...JSON_FLAG,
  },
  repeatable: ["path"],
  examples: [
    'tidemark memory add "Use pnpm, not npm" --guard',
    'tidemark memory add "Answer briefly" --scope universal --pin',
    'tidemark memory add "Keep prices in cents" --path "src/billing/**" --team',
  ],
  run({ text, scope, language, pin, team, replace, ...flags }, valuesOf) {
    const choice = { scope, language, ...tellingChoice(pin, valuesOf("path")) };
    if (!team) return decide("Added", flags, (store) => [addMemory(store, text, choice, replace ? "all" : "none")]);
    requireNoScope(choice);
    if (replace) throw new UserError("--replace and --team exclude each other. Give one.");
    addForTeam(text, choice, flags);
  },
});

export const approve = action({
  description: "Approve proposals; each replaces a memory of its scope that it contradicts",
  args: {
    ...IDS_ARG,
    ...TELLING_FLAGS,
    ...REPLACE_FLAG,
    "keep-both": { type: "boolean", description: "Replace nothing" },
    ...GUARD_FLAG,
    ...JSON_FLAG,
  },
  variadic: true,
  repeatable: ["path"],
  examples: ["tidemark memory approve 7 9", "tidemark memory approve 7 --guard"],
  run({ _: words, pin, replace, "keep-both": keepBoth, ...flags }, valuesOf) {
    if (replace && keepBoth) throw new UserError("--replace and --keep-both exclude each other. Give one.");
    const replacing = replace ? "all" : keepBoth ? "none" : undefined;
    decide("Approved", flags, (store) =>
      knownIds(store, words).map((id) => {
        editMemory(store, id, tellingChoice(pin, valuesOf("path")));
        return approveMemory(store, id, replacing);
      }),
    );
  },
});

export const reject = action({
  description: "Reject proposals, so that they are not proposed again",
  args: { ...IDS_ARG, ...JSON_FLAG },
  variadic: true,
  examples: ["tidemark memory reject 2 3 5"],
  run: ({ _: words, json }) =>
    decide("Rejected", { json }, (store) => knownIds(store, words).map((id) => rejectMemory(store, id))),
});

export const edit = action({
  description: "Change a memory or a team rule",
  args: {
    ...ID_ARG,
    words: { type: "positional", required: false, description: "The new text, in quotes" },
    text: { type: "string", valueHint: "TEXT", description: "The same, as an option" },
    scope: scopeFlag("The new scope"),
    ...LANGUAGE_FLAG,
    ...TELLING_FLAGS,
    unpin: { type: "boolean", description: "Take the pin away" },
    "clear-paths": { type: "boolean", description: "Take the paths away" },
    ...TEAM_FLAG,
    ...JSON_FLAG,
  },
  repeatable: ["path"],
  examples: [
    'tidemark memory edit 7 "Use pnpm 10, not npm"',
    "tidemark memory edit 7 --scope universal",
    "tidemark memory edit 7 --team",
  ],
  run({ id, words, text = words, scope, language, pin, unpin, "clear-paths": clearsPaths, team, json }, valuesOf) {
    const { pinned, paths } = tellingChoice(pin, valuesOf("path"));
    if (pin && unpin) throw new UserError("--pin and --unpin exclude each other. Give one.");
    const change = {
      text,
      scope,
      language,
      pinned: unpin ? false : pinned,
      paths: paths ?? (clearsPaths ? [] : undefined),
    };
    if (!team && Object.values(change).every((value) => value === undefined))
      throw new UserError("nothing to change. Give a new text, --scope, --pin, --path or --team.");
    if (!team && !isTeamId(id)) return decide("Changed", { json }, (store) => [editMemory(store, parseId(id), change)]);
    requireNoScope(change);
    if (isTeamId(id)) return editForTeam(id, change, json);
    const shared = useStore(openRuntime(), (store) =>
      store.write(() => shareMemory(store, editMemory(store, parseId(id), change).memory.id)),
    );
    reportTeamChange(`Shared ${id} as`, shared, json);
  },
});
