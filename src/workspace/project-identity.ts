/** Which project a folder is. Worktrees and clones of one repository are one project; two that share a name are not. */

import { listDir, peekObject, peekText, statOf } from "../lib/files.ts";
import { gitConfig, gitDirs, mainWorktree } from "../lib/git.ts";
import { asArray, asString, type Json } from "../lib/json.ts";
import type { Home } from "./home.ts";
import type { Workspace } from "./workspace.ts";

type Place = Pick<Workspace, "home" | "root">;

export interface Project {
  /** What new memories are filed under: the remote, as `example.com/team/api`, else `place`. */
  key: string;
  /** Every identity that the project answers to, `key` first. */
  keys: string[];
  /** The main worktree's root. */
  folder: string;
  /** The key that comes from the folder: its path, with a suffix where the repository that had it has moved away. */
  place: string;
  /** The places that this repository had before its folder was renamed. */
  formerPlaces: string[];
  /** Tells this repository from an earlier one in the same folder, and stays when the folder is renamed. */
  repositoryId: string;
}

/** `git@Host:Team/API.git` and `https://user:secret@host:443/team/api/` are both `host/team/api`. A local path is no remote. */
export function normaliseRemote(url: string): string | undefined {
  const scheme = /^[a-z][a-z0-9+.-]*:\/\//i.exec(url)?.[0] ?? "";
  if (scheme.toLowerCase() === "file://" || (scheme === "" && !/^[^/\\:]{2,}:/.test(url))) return undefined;
  // A password may hold a slash that was never encoded.
  const address = url.slice(Math.max(scheme.length, url.lastIndexOf("@") + 1)).split(/[?#]/)[0] ?? "";
  const path = scheme === "" ? address.replace(":", "/") : address.replace(/^([^/]*):\d*(?=\/)/, "$1");
  const key = path.toLowerCase().split("/").filter(Boolean).join("/");
  return (key.endsWith(".git") ? key.slice(0, -".git".length) : key) || undefined;
}

/** Other remotes may be unrelated projects, such as a template or a subtree. */
function mainRemote(config: Map<string, string>): string | undefined {
  const urls = [...config].flatMap(([name, url]) => (name.startsWith("remote.") && name.endsWith(".url") ? url : []));
  return [config.get("remote.origin.url") ?? "", ...urls].map(normaliseRemote).find(Boolean);
}

function notePath(home: Home, key: string): string {
  return home.pathFor("projects", key, ".json");
}

function readNote(home: Home, key: string): Json {
  return peekObject(notePath(home, key)) ?? {};
}

function texts(list: unknown): string[] {
  return asArray(list).flatMap((item) => asString(item) ?? []);
}

function withFormerNames(home: Home, remote: string | undefined): string[] {
  return remote ? [remote, ...texts(readNote(home, remote).formerly)] : [];
}

/** Every place at which the repository was seen. Without a time of birth, its id may be that of a deleted one. */
function placesOf(home: Home, repositoryId: string): string[] {
  if (repositoryId.endsWith("-0")) return [];
  return listDir(home.path("projects")).flatMap(({ name }) => {
    const note = peekObject(home.path("projects", name));
    return note?.mark === repositoryId ? [...texts([note.key]), ...texts(note.formerPlaces)] : [];
  });
}

export function identifyProject({ home, root }: Place): Project {
  const dirs = gitDirs(root);
  if (!dirs) return { key: root, keys: [root], folder: root, place: root, formerPlaces: [], repositoryId: "" };
  const folder = mainWorktree(root, dirs);
  const stats = statOf(dirs.common);
  const repositoryId = `${stats?.ino}-${Math.floor(stats?.birthtimeMs ?? 0)}`;
  const remote = mainRemote(gitConfig(dirs));
  const atFolder = readNote(home, folder);
  const place = atFolder.moved && atFolder.mark !== repositoryId ? `${folder}#${repositoryId}` : folder;
  const seen = place === folder ? atFolder : readNote(home, place);
  const isSettled = seen.mark === repositoryId && !seen.moved;
  const places = isSettled ? texts(seen.formerPlaces) : placesOf(home, repositoryId);
  const formerPlaces = [...new Set(places)].filter((each) => each !== place);
  const isSameRepository = seen.mark === undefined || seen.mark === repositoryId;
  const before = isSameRepository && seen.remote !== remote ? asString(seen.remote) : undefined;
  const keys = [...withFormerNames(home, remote), ...withFormerNames(home, before)];
  if (isSameRepository || remote === undefined || seen.remote === remote) keys.push(place);
  const all = [...new Set([...keys, ...formerPlaces])];
  return { key: keys[0] ?? place, keys: all, folder, place, formerPlaces, repositoryId };
}

/** Every identity that this project answers to, the current one first. Reads a few small files. */
export function projectKeys(place: Place): string[] {
  return identifyProject(place).keys;
}

/** Notes the project's present names, so that it is still known after its remote or its folder changes. */
export function rememberProject(home: Home, { key, keys, place, formerPlaces, repositoryId: mark }: Project): void {
  // Outside git there is no remote. In a folder taken over from another repository, a note would adopt its memories.
  if (mark === "" || !keys.includes(place)) return;
  const formerly = keys.filter((each) => each !== key && each !== place && !formerPlaces.includes(each));
  if (formerly.length > 0) writeNote(home, key, { formerly });
  const remote = key === place ? undefined : key;
  writeNote(home, place, { mark, remote, formerPlaces: formerPlaces.length > 0 ? formerPlaces : undefined });
  for (const former of formerPlaces)
    if (readNote(home, former).mark === mark) writeNote(home, former, { mark, moved: true });
}

function writeNote(home: Home, key: string, fields: Json): void {
  const text = JSON.stringify({ v: 1, key, ...fields });
  if (peekText(notePath(home, key)) !== text) home.write(notePath(home, key), text);
}
