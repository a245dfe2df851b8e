/** Compares rules with what an agent loads by itself: CLAUDE.md, AGENTS.md, GEMINI.md and the files that they pull in. */
import { dirname, resolve } from "node:path";
import { canonicalPath, pathWithin, peekText } from "../../lib/files.ts";
import { type Markdown, parseMarkdown } from "../../lib/markdown.ts";
import { meaningOf } from "../../lib/markdown-rules.ts";
import { oneLine } from "../../lib/text.ts";
import type { Host } from "../../model/host.ts";
import { MAX_RULE_BYTES } from "../../model/rule.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { createMatcher } from "../memory/cluster.ts";
import { readStance } from "../memory/stance.ts";

const MAX_FILES = 20;
/** Agents cut a longer file short, Codex at this length, so what lies beyond it may never be read. */
const MAX_READ_LENGTH = 32 * 1024;
const MAX_STATEMENTS = 2000;

/** A list item, a paragraph or a sentence of an instruction file. */
export interface Statement {
  path: string;
  line: number;
  text: string;
}

export interface InstructionMatch extends Statement {
  /** `repeat`: the statement says all that the rule does. */
  relation: "repeat" | "contradiction";
}

export type InstructionMatcher = (ruleText: string) => InstructionMatch | undefined;

function statementsIn({ blocks, items }: Markdown, path: string): Statement[] {
  const passages = [
    ...items.flatMap((item) => {
      const meaning = meaningOf(item);
      return meaning && !meaning.doubtful ? { line: item.line, text: meaning.text } : [];
    }),
    ...blocks.filter(({ kind, item }) => kind === "paragraph" && !item),
  ];
  return passages.flatMap(({ line, text }) => {
    const plain = oneLine(text.replaceAll("**", ""));
    const parts = new Set([plain, ...plain.split(/(?<=[.!]) (?=[A-Z`])/)]);
    return [...parts].filter(({ length }) => length <= MAX_RULE_BYTES).map((part) => ({ path, line, text: part }));
  });
}

/** Only files beside or below the one that names them: an agent asks before it loads any other. */
function importsIn({ blocks }: Markdown, path: string): string[] {
  return blocks
    .filter(({ kind }) => kind === "paragraph")
    .flatMap(({ text }) => [...text.replace(/`[^`]*`/g, "").matchAll(/(?<!\S)@(\S{1,200}\.md)\b/g)])
    .map(([, name = ""]) => resolve(dirname(path), name))
    .filter((target) => pathWithin(canonicalPath(dirname(path)), canonicalPath(target)) !== undefined);
}

export function readInstructions(
  { root, env }: Workspace,
  hosts: readonly Host[],
): { statements: Statement[]; imported: string[] } {
  const statements: Statement[] = [];
  const imported: string[] = [];
  const files = new Set(hosts.flatMap((host) => host.instructionFiles(root, env)));
  const importers = new Set(hosts.flatMap((host) => (host.followsImports ? host.instructionFiles(root, env) : [])));
  for (const path of files) {
    const text = peekText(path)?.slice(0, MAX_READ_LENGTH);
    if (!text || statements.length >= MAX_STATEMENTS) continue;
    try {
      const markdown = parseMarkdown(text, path);
      statements.push(...statementsIn(markdown, path).slice(0, MAX_STATEMENTS));
      for (const target of importers.has(path) ? importsIn(markdown, path) : []) {
        if (files.has(target) || imported.length >= MAX_FILES) continue;
        files.add(target);
        importers.add(target);
        imported.push(target);
      }
    } catch {
      // A file that cannot be read silences no rule.
    }
  }
  return { statements, imported };
}

const wordsOf = (text: string): string => text.toLowerCase().replace(/[`*]|[.!]$/g, "");

/** A rule that adds a term of its own is worth telling. */
function saysAll(statement: string, rule: string): boolean {
  const [said, asked] = [readStance(statement), readStance(rule)];
  return asked.wanted.isSubsetOf(said.wanted) && asked.avoided.isSubsetOf(said.avoided);
}

export function matcherFor(statements: Statement[]): InstructionMatcher {
  if (statements.length === 0) return () => undefined;
  const verbatim = new Map(statements.map((statement) => [wordsOf(statement.text), statement]));
  const match = createMatcher(statements);
  return (text) => {
    const same = verbatim.get(wordsOf(text));
    if (same) return { ...same, relation: "repeat" };
    const found = match(text);
    if (!found || (found.relation === "repeat" && !saysAll(found.item.text, text))) return undefined;
    return { ...found.item, relation: found.relation };
  };
}

/** Finds the statement in these agents' instruction files that a rule repeats or contradicts. It reads them once. */
export function instructionMatcher(workspace: Workspace, hosts: readonly Host[]): InstructionMatcher {
  return matcherFor(readInstructions(workspace, hosts).statements);
}
