import { LANGUAGES } from "./lexicon.ts";
import { anyOf, either, lazy, pattern } from "./patterns.ts";
import { maskQuotes } from "./prose.ts";

export interface Scope {
  scope: "universal" | "language" | "project";
  /** Lower case, and present only when the scope is "language". */
  language?: string;
}

export const EVERY_PROJECT =
  "(?:in|for|across|on) (?:all|every|any)(?: of)?(?: my| our)? (?:projects?|repos?|repositor(?:y|ies)|codebases?)";

const SPELLINGS: Record<string, string> = { golang: "go", ts: "typescript", js: "javascript" };

const patterns = lazy(() => {
  const language = `(${either(LANGUAGES)})`;
  const kind = "(?:code|files?|projects?|repos?|scripts|tests)";
  return {
    project: /\b(?:in|for) (?:this|our) (?:\w+ )?(?:repo|repository|project|codebase)\b/i,
    universal: anyOf(
      String.raw`${EVERY_PROJECT}, across (?:projects|repos), global (?:rule|preference|memory), (?:remember|save|record) (?:\w+ )?globally,
        (?:regardless of|no matter|whatever) (?:the |which |what )?(?:project|repo), not just (?:for |in )?this (?:project|repo)`,
    ),
    // "Write the script in Python" chooses a language; it is not a rule for code in that language.
    language: pattern(
      String.raw`(?:(?:^|[,:] )(?:in|for|with) |\bwhen (?:writing|using|(?:working|coding) (?:in|with)) )${language}(?![\w+#-]|\.\w)` +
        String.raw`|\b(?:in|for|all) (?:all |any |every )?(?:my )?${language} ${kind}\b` +
        String.raw`|^(?!.*\b(?:write|written|rewrite|implement|code|scripts?|everything)\b).* in ${language}(?=[.,!]|$)`,
      "i",
    ),
  };
});

/** The project, unless the words say more. `remark` is a neighbouring sentence about the rule, such as "make it a global rule". */
export function scopeOf(passage: string, remark: string): Scope {
  const { project, universal, language } = patterns();
  const words = maskQuotes(passage);
  const everywhere = universal.test(words) || universal.test(remark);
  if (!everywhere && project.test(words)) return { scope: "project" };
  const named = language.exec(words)?.slice(1).find(Boolean)?.toLowerCase();
  if (named) return { scope: "language", language: SPELLINGS[named] ?? named };
  return { scope: everywhere ? "universal" : "project" };
}
