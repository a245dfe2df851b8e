import { UserError } from "../../lib/errors.ts";
import { detectStack, LANGUAGES } from "../../workspace/language.ts";
import { canonicalLanguage, type Placement, type Scope } from "./memory.ts";
import type { Store } from "./store/store.ts";

export interface ScopeChoice {
  scope?: Scope;
  /** Implies the language scope; this project's main language by default. */
  language?: string;
}

/** Where a memory goes. What the choice leaves open comes from `before`, else from the store's project. */
export function place(store: Store, choice: ScopeChoice, before?: Placement): Placement {
  const scope = choice.scope ?? (choice.language ? "language" : (before?.scope ?? "project"));
  const movesHere = scope === "project" && before?.scope !== "project";
  const project = before && !movesHere ? before.project : store.project.key;
  if (scope !== "language") {
    if (choice.language) throw new UserError(`a language goes with the language scope, not with "${scope}".`);
    return { scope, language: null, project };
  }
  const named = choice.language ? canonicalLanguage(choice.language) : undefined;
  if (named && !LANGUAGES.includes(named))
    throw new UserError(`unknown language "${choice.language}". Use one of ${LANGUAGES.join(", ")}.`);
  const language = named ?? before?.language ?? detectStack(store.workspace).languages[0];
  if (!language) throw new UserError(`no language was detected in ${store.workspace.root}. Name one with --language.`);
  return { scope, language, project };
}
