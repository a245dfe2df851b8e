/** What review needs to offer a guard for a memory. Only the user turns one on. */
import type { GuardDraft } from "./guard.ts";

export type { GuardDraft } from "./guard.ts";
export { type PastMatch, pastMatches } from "./history.ts";
export { suggestGuard } from "./suggest.ts";

/** "refuse `git push --force` and writes to `dist/`". */
export function describeGuard({ action, commands, paths, except }: GuardDraft): string {
  const quoted = (list: string[]): string => list.map((pattern) => `\`${pattern}\``).join(", ");
  const targets = [quoted(commands), paths.length > 0 && `writes to ${quoted(paths)}`].filter(Boolean).join(" and ");
  return `${action === "warn" ? "warn about" : "refuse"} ${targets}${except.length > 0 ? `, except ${quoted(except)}` : ""}`;
}
