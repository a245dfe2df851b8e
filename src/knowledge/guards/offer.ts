/** What review needs to offer a guard for a memory. Only the user turns one on. */
import { FINISH, type GuardDraft } from "./guard.ts";

export type { GuardDraft } from "./guard.ts";
export { type PastMatch, pastMatches } from "./history.ts";
export { type RuleSetting, suggestGuard } from "./suggest.ts";

function quoted(list: string[], joiner = ", "): string {
  return list.map((pattern) => `\`${pattern}\``).join(joiner);
}

/** "refuse `git push --force` and writes to `dist/`", or "require `npm test` to pass before finishing". */
export function describeGuard(draft: GuardDraft): string {
  const { action, commands, paths, except, texts = [], folders = [], requires = [], before = [], when = [] } = draft;
  const part = (lead: string, list: string[]): string => (list.length > 0 ? lead + quoted(list) : "");
  const exceptions = part(", except ", except);
  if (requires.length > 0) {
    const moments = before.map((moment) => (moment === FINISH ? "finishing" : quoted([moment]))).join(" or ");
    const demand = `${action === "warn" ? "expect" : "require"} ${quoted(requires, " and ")} to pass before ${moments}`;
    return demand + part(", after edits to ", when) + exceptions;
  }
  const writes = texts.length > 0 ? part("adding ", texts) + part(" to ", paths) : part("writes to ", paths);
  const targets = [quoted(commands) + part(" in ", folders), writes].filter(Boolean).join(" and ");
  return `${action === "warn" ? "warn about" : "refuse"} ${targets}${exceptions}`;
}
