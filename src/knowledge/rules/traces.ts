/** Erases a forgotten rule's words from the other files that tidemark keeps. */
import { closeSync, lstatSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { listDir, readBytes } from "../../lib/files.ts";
import { listCheckpoints } from "../../session/checkpoints.ts";
import type { Place } from "../../workspace/home.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { MIGRATIONS } from "../memory/store/schema.ts";

const MAX_FILE_BYTES = 1024 * 1024 * 1024;
const WORD = /[\p{L}\p{N}]+/gu;
/** What may stand between two words, also once they were escaped for a block or for JSON. */
const GAP = String.raw`(?:&lt;|&#91;|\\[nrt]|[^\p{L}\p{N}]){1,24}`;
const JSON_STRING = /"(?:[^"\\\n]|\\.)*"/g;

/** These hold JSON, whole or line by line. */
const RECORDS: Place[] = ["sessions", "worktrees", "checkpoints", "fixes"];
/** These may hold a rule's words one by one. */
const INDEXES = ["rules", "memories", "guards"];

export interface Eraser {
  /** False for most texts, and quickly. */
  mayHold(text: string): boolean;
  erase(text: string): string;
}

/** Finds each phrase whatever its case, spacing and punctuation. */
export function eraserFor(phrases: string[]): Eraser {
  const worded = [...new Set(phrases)].map((phrase) => phrase.match(WORD) ?? []).filter((words) => words.length > 0);
  worded.sort((a, b) => b.join().length - a.join().length);
  const patterns = worded.map((words) => {
    const body = words.join(GAP);
    // One plain word, such as "auto", would also match what is no rule, so it counts only as a list's line.
    if (/^[a-z\d]+$/i.test(body)) return new RegExp(`(?<=^- )${body}(?=\\W?$)`, "gimu");
    return new RegExp(String.raw`(?<![a-z\d])${body}(?![a-z\d])`, "giu");
  });
  const longest = new RegExp(
    worded.map((words) => words.reduce((a, b) => (b.length > a.length ? b : a))).join("|"),
    "iu",
  );
  const mayHold = (text: string): boolean => worded.length > 0 && longest.test(text);
  // A name in our records, such as "pre-tool", is no trace of a rule "Pre tool".
  const blank = (found: string): string =>
    /^[\w./-]{1,24}$/.test(found) && /[_./-]/.test(found) ? found : standIn(found);
  return {
    mayHold,
    erase: (text) => (mayHold(text) ? patterns.reduce((rest, pattern) => rest.replace(pattern, blank), text) : text),
  };
}

/** Never longer than what it replaces. */
function standIn(found: string): string {
  return found.length >= "(forgotten)".length ? "(forgotten)" : "*".repeat(found.length);
}

/** Writes over a part of the file. Hooks may be appending to it, and journals refer to their own offsets. */
function overwrite(path: string, edits: [at: number, bytes: Buffer][]): void {
  if (edits.length === 0) return;
  const fd = openSync(path, "r+");
  try {
    for (const [at, bytes] of edits) writeSync(fd, bytes, 0, bytes.length, at);
  } finally {
    closeSync(fd);
  }
}

/** A link in a clone could lead anywhere. */
function readOwn(path: string): Buffer {
  return (lstatSync(path, { throwIfNoEntry: false })?.isFile() && readBytes(path, MAX_FILE_BYTES)) || Buffer.alloc(0);
}

/** Each string keeps its length in bytes, through spaces after its closing quote. */
function eraseInJson(path: string, bytes: Buffer, { mayHold, erase }: Eraser): void {
  if (!mayHold(bytes.toString())) return;
  const edits: [number, Buffer][] = [];
  const replace = ({ 0: literal, index }: RegExpExecArray, text: string): void => {
    const padded = Buffer.alloc(literal.length, " ");
    padded.write(JSON.stringify(text));
    edits.push([index, padded]);
  };
  let guardNames: RegExpExecArray | undefined;
  for (const match of bytes.toString("latin1").matchAll(JSON_STRING)) {
    if (match[0].startsWith('"guard ')) guardNames = match;
    const written = bytes.toString("utf8", match.index, match.index + match[0].length);
    const text = mayHold(written) ? parseString(written) : "";
    const erased = erase(text);
    if (erased === text) continue;
    // A refusal, and the guard's name before it, also spell out what the rule banned.
    const isRefusal = /^[<[]guard\b/.test(text);
    replace(match, isRefusal ? standIn(text) : erased);
    if (isRefusal && guardNames) replace(guardNames, "guard");
  }
  overwrite(path, edits);
}

function parseString(literal: string): string {
  try {
    return JSON.parse(literal);
  } catch {
    return "";
  }
}

/** A damaged store cannot be opened, and its index holds each word apart. The words of its schema must stay. */
function eraseInDamagedStore(path: string, phrases: string[]): void {
  const schema = `SQLite format 3 ${MIGRATIONS.join()} approved pending rejected replaced universal`.toLowerCase();
  const words = phrases.flatMap((phrase) => phrase.toLowerCase().match(WORD) ?? []);
  const bytes = readOwn(path);
  const edits: [number, Buffer][] = [];
  for (const each of new Set([...phrases, ...words.filter((word) => word.length > 5 && !schema.includes(word))])) {
    const stars = Buffer.alloc(Buffer.byteLength(each), "*");
    for (let at = bytes.indexOf(each); at !== -1; at = bytes.indexOf(each, at + 1)) edits.push([at, stars]);
  }
  overwrite(path, edits);
}

function filesUnder(folder: string): string[] {
  return listDir(folder).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(join(folder, entry.name)) : join(folder, entry.name),
  );
}

/** Returns the files that could not be changed. Checkpoints are looked for in every folder that has had a session. */
export function eraseTraces(workspace: Workspace, phrases: string[]): string[] {
  const { home } = workspace;
  if (home.readOnly) return [];
  const eraser = eraserFor(phrases);
  const failed: string[] = [];
  const inEach = (paths: string[], erase: (path: string) => void): void => {
    for (const path of paths) {
      try {
        erase(path);
      } catch {
        failed.push(path);
      }
    }
  };
  for (const name of INDEXES) home.dropCached(name);
  const roots = new Set([workspace.root]);
  const records = [...RECORDS, "cache" as const].flatMap((place) => filesUnder(home.path(place)));
  inEach([...records, home.path("log"), `${home.path("log")}.1`], (path) => {
    const bytes = readOwn(path);
    const root =
      path.endsWith(".journal.jsonl") && /"root":("(?:[^"\\\n]|\\.)*")/.exec(bytes.toString("utf8", 0, 8192));
    if (root) roots.add(parseString(root[1] ?? "") || workspace.root);
    eraseInJson(path, bytes, eraser);
  });
  const checkpoints = [...roots].flatMap((root) => listCheckpoints({ ...workspace, root, inGit: true }));
  inEach(
    checkpoints.map(({ path }) => path),
    (path) => eraseInJson(path, readOwn(path), eraser),
  );
  const setAside = listDir(home.dir).map(({ name }) => join(home.dir, name));
  inEach(
    setAside.filter((path) => path.startsWith(`${home.path("memories")}.damaged-`)),
    (path) => eraseInDamagedStore(path, phrases),
  );
  return failed;
}
