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
import { readStance, type Stance } from "../memory/stance.ts";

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

const CONDITION =
  /^(?:in|for|on|under|before|after)\b|\b(?:if|when|unless|except|only|inside|folder|directory)\b|\w\/|^[^:]+: /i;

function covers(wide: Stance, narrow: Stance): boolean {
  return narrow.wanted.isSubsetOf(wide.wanted) && narrow.avoided.isSubsetOf(wide.avoided);
}

/** A rule is worth telling if it adds a term of its own, or if the statement holds only in some cases. */
function saysAll({ text }: Statement, said: Stance, asked: Stance): boolean {
  return covers(said, asked) && (covers(asked, said) || !CONDITION.test(text));
}

/** "This, not that" is the same choice however much a statement adds to it. */
const isChoice = ({ wanted, avoided }: Stance): boolean => wanted.size > 0 && avoided.size > 0;

export function matcherFor(statements: Statement[]): InstructionMatcher {
  if (statements.length === 0) return () => undefined;
  const verbatim = new Map(statements.map((statement) => [wordsOf(statement.text), statement]));
  const choices = statements
    .map((statement) => ({ statement, said: readStance(statement.text) }))
    .filter(({ said }) => isChoice(said));
  const match = createMatcher(statements);
  return (text) => {
    const asked = readStance(text);
    const same =
      verbatim.get(wordsOf(text)) ??
      (isChoice(asked) && choices.find(({ statement, said }) => saysAll(statement, said, asked))?.statement);
    if (same) return { ...same, relation: "repeat" };
    const found = match(text);
    if (!found || (found.relation === "repeat" && !saysAll(found.item, readStance(found.item.text), asked)))
      return undefined;
    return { ...found.item, relation: found.relation };
  };
}

/** Finds the statement in these agents' instruction files that a rule repeats or contradicts. It reads them once. */
export function instructionMatcher(workspace: Workspace, hosts: readonly Host[]): InstructionMatcher {
  return matcherFor(readInstructions(workspace, hosts).statements);
}
