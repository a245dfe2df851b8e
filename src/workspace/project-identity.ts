/** Which project a folder is. Worktrees and clones of one repository are one project; two that share a name are not. */

import { basename, dirname } from "node:path";
import { canonicalPath, peekText, statOf } from "../lib/files.ts";
import { gitConfig, gitDirs } from "../lib/git.ts";
import { asArray, asString, type Json, parseObject } from "../lib/json.ts";
import type { Home } from "./home.ts";
import type { Workspace } from "./workspace.ts";

type Place = Pick<Workspace, "home" | "root">;

export interface Project {
  /** What new memories are filed under: the remote, as `example.com/team/api`, else `folder`. */
  key: string;
  /** Every identity that the project answers to, `key` first. */
  keys: string[];
  /** The main worktree's root. */
  folder: string;
  /** Tells this repository from an earlier one in the same folder. */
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
  return parseObject(peekText(notePath(home, key)) ?? "{}") ?? {};
}

function withFormerNames(home: Home, remote: string | undefined): string[] {
  return remote ? [remote, ...asArray(readNote(home, remote).formerly).flatMap((name) => asString(name) ?? [])] : [];
}

export function identifyProject({ home, root }: Place): Project {
  const dirs = gitDirs(root);
  if (!dirs) return { key: root, keys: [root], folder: root, repositoryId: "" };
  const linked = dirs.own !== dirs.common;
  const folder = linked ? canonicalPath(basename(dirs.common) === ".git" ? dirname(dirs.common) : dirs.common) : root;
  const stats = statOf(dirs.common);
  const repositoryId = `${stats?.ino}-${Math.floor(stats?.birthtimeMs ?? 0)}`;
  const remote = mainRemote(gitConfig(dirs));
  const seen = readNote(home, folder);
  const isSameRepository = seen.mark === undefined || seen.mark === repositoryId;
  const before = isSameRepository && seen.remote !== remote ? asString(seen.remote) : undefined;
  const keys = [...withFormerNames(home, remote), ...withFormerNames(home, before)];
  if (isSameRepository || remote === undefined || seen.remote === remote) keys.push(folder);
  return { key: keys[0] ?? folder, keys: [...new Set(keys)], folder, repositoryId };
}

/** Every identity that this project answers to, the current one first. Reads a few small files. */
export function projectKeys(place: Place): string[] {
  return identifyProject(place).keys;
}

/** Notes the project's present names, so that it is still known after its remote changes. */
export function rememberProject(home: Home, { key, keys, folder, repositoryId }: Project): void {
  // Outside git there is no remote. In a folder taken over from another repository, a note would adopt its memories.
  if (repositoryId === "" || !keys.includes(folder)) return;
  const formerly = keys.filter((each) => each !== key && each !== folder);
  if (formerly.length > 0) writeNote(home, key, { formerly });
  writeNote(home, folder, { mark: repositoryId, remote: key === folder ? undefined : key });
}

function writeNote(home: Home, key: string, fields: Json): void {
  const text = JSON.stringify({ v: 1, key, ...fields });
  if (peekText(notePath(home, key)) !== text) home.write(notePath(home, key), text);
}
