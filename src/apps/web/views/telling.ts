/** When an agent in this project is told each rule. */
import { memoriesIn } from "../../../knowledge/memory/select.ts";
import type { Store } from "../../../knowledge/memory/store/store.ts";
import { chooseForStart } from "../../../knowledge/rules/compile.ts";
import type { InstructionMatcher } from "../../../knowledge/rules/instructions.ts";
import { renderBlock } from "../../../model/blocks/render.ts";
import { type Rule, wordingOf } from "../../../model/rule.ts";

/** `left-out` did not fit at the start, and `loaded` is in a file that an agent loads by itself. */
export type When = "start" | "paths" | "left-out" | "loaded" | "elsewhere" | "off";

export interface Told {
  memories: Map<number, When>;
  team: Map<string, When>;
}

export function whenTold(store: Store, team: Rule[], inInstructions: InstructionMatcher): Told {
  const { config } = store.workspace;
  const isOn = ({ origin }: Rule): boolean => config[origin === "team" ? "rules.enabled" : "memory.enabled"];
  const { rules, unread } = memoriesIn(store.db, store.scopeKeys());
  const loaded = new Set(
    [...rules, ...team].filter((rule) => !rule.pinned && inInstructions(rule.text)?.relation === "repeat"),
  );
  const competing = <R extends Rule>(all: R[]): R[] => all.filter((rule) => isOn(rule) && !loaded.has(rule));
  const atStart = new Set(
    chooseForStart({ rules: competing(rules), unread }, competing(team)).flatMap((block) => {
      const shown = renderBlock(block)?.shownIds ?? [];
      return block.sections.flatMap(({ items }) =>
        items.flatMap(({ id, text }) => (id === undefined || shown.includes(id) ? text : [])),
      );
    }),
  );
  function when(rule: Rule): When {
    if (!isOn(rule)) return "off";
    if (loaded.has(rule)) return "loaded";
    if (atStart.has(wordingOf(rule))) return "start";
    return rule.paths.length > 0 ? "paths" : "left-out";
  }
  return {
    memories: new Map(rules.map((rule) => [rule.number ?? 0, when(rule)])),
    team: new Map(team.map((rule) => [rule.id, when(rule)])),
  };
}
