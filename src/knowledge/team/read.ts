/** Reads a repository's team rules and markers. A clone supplies them, so everything has a limit. */
import { join } from "node:path";
import { messageOf } from "../../lib/errors.ts";
import { listDir, readText, statOf } from "../../lib/files.ts";
import { MAX_MARKDOWN_LINES, parseMarkdown } from "../../lib/markdown.ts";
import { redact } from "../../lib/redact.ts";
import { MAX_RULE_BYTES } from "../../model/rule.ts";
import { MARKER_TAG, type Marker, markersIn } from "./markers.ts";
import { markerFolders, teamRulesPath } from "./places.ts";
import { type TeamRule, teamRulesIn } from "./rules-file.ts";

const MAX_FILES = 200;
const MAX_FOLDERS = 50;
const MAX_TOTAL_BYTES = 4 * 1024 * 1024;
const MAX_MARKERS = 500;
const MAX_TEAM_RULES = 2000;
/** Each is sure to be told, so a clone must not have them without end. */
const MAX_PINNED = 20;
const MAX_PATHS = 20;
const MAX_PATH_LENGTH = 200;
const MAX_PROBLEMS = 10;

export interface RepositoryRules {
  team: TeamRule[];
  /** Lowest rank first. */
  markers: Marker[];
  problems: string[];
}

/** The files that may hold rules, and the folders in which another could appear. */
export function findRuleFiles(root: string): { files: string[]; folders: string[] } {
  const files = [teamRulesPath(root)];
  const folders = markerFolders(root);
  // One folder is often a link to the other.
  const visited = new Set<number>();
  for (const folder of folders) {
    const stats = statOf(folder);
    if (!stats || visited.has(stats.ino) || visited.size >= MAX_FOLDERS) continue;
    visited.add(stats.ino);
    for (const entry of listDir(folder).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (entry.name.endsWith(".md")) files.push(join(folder, entry.name));
      else if (!entry.isFile() && folders.length < MAX_FILES) folders.push(join(folder, entry.name));
    }
  }
  return { files: files.slice(0, MAX_FILES + 1), folders };
}

function faultOf({ text, paths }: TeamRule): string | undefined {
  if (Buffer.byteLength(text) > MAX_RULE_BYTES) return `this rule is over ${MAX_RULE_BYTES} bytes. Split it.`;
  if (paths.length > MAX_PATHS || paths.some((path) => path.length > MAX_PATH_LENGTH))
    return `a rule may have ${MAX_PATHS} paths of ${MAX_PATH_LENGTH} characters. Use wider globs.`;
  return undefined;
}

function readRuleFile(path: string, text: string, holdsTeamRules: boolean, into: RepositoryRules): void {
  const markdown = parseMarkdown(text, path);
  let seen = 0;
  for (const { marker, line } of markersIn(text, markdown)) {
    if (marker) into.markers.push({ ...marker, text: redact(marker.text) });
    else
      into.problems.push(
        `${path}:${line}: this marker cannot be read. Write it as <!-- ${MARKER_TAG}: rank=1, content="..." -->.`,
      );
    if (++seen >= 2 * MAX_MARKERS) break;
  }
  if (!holdsTeamRules) return;
  if (markdown.items.length > MAX_TEAM_RULES)
    into.problems.push(`${path}: past the limit of ${MAX_TEAM_RULES} rules. Remove some.`);
  let pins = 0;
  for (const rule of teamRulesIn({ ...markdown, items: markdown.items.slice(0, MAX_TEAM_RULES) })) {
    const fault = faultOf(rule);
    if (fault) into.problems.push(`${path}:${rule.line}: ${fault}`);
    else into.team.push({ ...rule, text: redact(rule.text), pinned: rule.pinned && ++pins <= MAX_PINNED });
  }
  if (pins > MAX_PINNED) into.problems.push(`${path}: only the first ${MAX_PINNED} pins count. Remove some.`);
}

export function readRepositoryRules(root: string, files = findRuleFiles(root).files): RepositoryRules {
  const rules: RepositoryRules = { team: [], markers: [], problems: [] };
  let [bytes, lines] = [0, 0];
  for (const [index, path] of files.entries()) {
    const isFull = bytes > MAX_TOTAL_BYTES || lines > MAX_MARKDOWN_LINES || rules.markers.length >= MAX_MARKERS;
    if (index >= MAX_FILES || isFull) {
      rules.problems.push(
        `${path}: past the limit of ${MAX_FILES} rule files, 4 MB, ${MAX_MARKDOWN_LINES} lines or ${MAX_MARKERS} markers. Remove some.`,
      );
      break;
    }
    try {
      const text = readText(path) ?? "";
      const holdsTeamRules = path === teamRulesPath(root) && text !== "";
      bytes += text.length;
      if (!holdsTeamRules && !text.includes(MARKER_TAG)) continue;
      lines += text.split("\n").length;
      readRuleFile(path, text, holdsTeamRules, rules);
    } catch (error) {
      rules.problems.push(messageOf(error));
    }
  }
  const markers = Map.groupBy(
    rules.markers.sort((a, b) => a.rank - b.rank),
    ({ text }) => text,
  );
  return {
    team: rules.team,
    markers: [...markers.values()].flatMap((same) => same.slice(0, 1)),
    problems: rules.problems.slice(0, MAX_PROBLEMS),
  };
}
