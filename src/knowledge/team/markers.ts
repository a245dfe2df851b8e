/** Finds `<!-- L2-REINJECT: rank=1, content="..." -->` markers in a repository's rule files. */
import { join } from "node:path";
import { messageOf } from "../../lib/errors.ts";
import { listDir, readText, statOf } from "../../lib/files.ts";

const TAG = "L2-REINJECT";
const RULE_FOLDERS = [".claude/rules", ".context/rules"];
const MAX_FILES = 200;
const MAX_FOLDERS = 50;
const MAX_TOTAL_BYTES = 4 * 1024 * 1024;
const MAX_MARKERS = 500;
const MAX_MARKER_LENGTH = 4000;
const OPENING_QUOTES = "\"'“„";
const CLOSING_QUOTES = "\"'”“";

export interface Marker {
  rank: number;
  content: string;
}

export interface Rules {
  /** Lowest rank first. */
  markers: Marker[];
  problems: string[];
}

function ruleFiles(root: string): string[] {
  const files = [join(root, ".tidemark", "rules.md")];
  const folders = RULE_FOLDERS.map((folder) => join(root, folder));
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
  return files;
}

export function readRules(root: string): Rules {
  const rules: Rules = { markers: [], problems: [] };
  let bytes = 0;
  for (const [index, path] of ruleFiles(root).entries()) {
    if (index >= MAX_FILES || bytes > MAX_TOTAL_BYTES || rules.markers.length >= MAX_MARKERS) {
      rules.problems.push(
        `${path}: past the limit of ${MAX_FILES} rule files, 4 MB or ${MAX_MARKERS} markers. Remove some.`,
      );
      break;
    }
    try {
      const text = readText(path) ?? "";
      bytes += text.length;
      parseMarkers(text, path, rules);
    } catch (error) {
      rules.problems.push(messageOf(error));
    }
  }
  const unique = new Map<string, Marker>();
  for (const marker of rules.markers.sort((a, b) => a.rank - b.rank)) {
    if (!unique.has(marker.content)) unique.set(marker.content, marker);
  }
  return { ...rules, markers: [...unique.values()] };
}

/** Adds to `into`. The bare tag in prose, and a marker shown as code, are not markers. */
function parseMarkers(text: string, path: string, into: Rules): void {
  let fence = text.indexOf("```");
  let fenced = false;
  let seen = 0;
  for (let at = text.indexOf(TAG); at !== -1 && seen++ < 2 * MAX_MARKERS; at = text.indexOf(TAG, at + TAG.length)) {
    for (; fence !== -1 && fence < at; fence = text.indexOf("```", fence + 3)) {
      if (fence === 0 || text[fence - 1] === "\n") fenced = !fenced;
    }
    const before = text.slice(Math.max(0, at - 40), at).trimEnd();
    if (fenced || !before.endsWith("<!--") || before.endsWith("`<!--")) continue;
    const rest = text.slice(at + TAG.length, at + MAX_MARKER_LENGTH);
    const marker = rest.includes("-->") ? parseFields(rest.slice(0, rest.indexOf("-->"))) : undefined;
    if (marker) into.markers.push(marker);
    else if (into.problems.length < 10) {
      const line = text.slice(0, at).split("\n").length;
      into.problems.push(
        `${path}:${line}: this marker cannot be read. Write it as <!-- ${TAG}: rank=1, content="..." -->.`,
      );
    }
  }
}

/** What follows `name =`. */
function valueAfter(fields: string, name: string): string | undefined {
  const at = fields.indexOf(name);
  const rest = at === -1 ? "" : fields.slice(at + name.length).trimStart();
  return rest.startsWith("=") ? rest.slice(1).trimStart() : undefined;
}

function parseFields(fields: string): Marker | undefined {
  const quoted = valueAfter(fields, "content");
  const closer = quoted ? CLOSING_QUOTES[OPENING_QUOTES.indexOf(quoted.charAt(0))] : undefined;
  const end = quoted && closer ? quoted.lastIndexOf(closer) : 0;
  if (!quoted || end < 1) return undefined;
  const outside = fields.slice(0, fields.length - quoted.length) + quoted.slice(end + 1);
  const rank = Number.parseFloat(valueAfter(outside, "rank")?.replace('"', "") ?? "");
  const content = quoted.slice(1, end).trim();
  return Number.isFinite(rank) && content !== "" ? { rank, content } : undefined;
}
