/** Holds the index to each folder's own settings, and to the redaction rules as they change. */

import { statOf } from "../../lib/files.ts";
import { REDACTION_VERSION, useExtraSecretPatterns } from "../../lib/redact.ts";
import type { Database } from "../../lib/sqlite.ts";
import { fingerprint } from "../../lib/text.ts";
import { type LoadedConfig, loadConfig } from "../../workspace/config/load.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { kindOf } from "./passage-id.ts";
import { redactedAgain } from "./passages.ts";
import {
  isInScope,
  type Progress,
  rewritePassages,
  type Scope,
  type TranscriptRow,
  wipeTraces,
  withIndex,
} from "./store.ts";

export type SettingsAt = (root: string) => LoadedConfig;

export function settingsFinder(workspace: Workspace): SettingsAt {
  const known = new Map<string, LoadedConfig>([[workspace.root, workspace]]);
  return (root) => {
    const settings = known.get(root) ?? loadConfig({ home: workspace.home, root, env: workspace.env });
    known.set(root, settings);
    return settings;
  };
}

/** For a transcript's `redaction` column. */
export function rulesName({ config }: LoadedConfig): string {
  return `${REDACTION_VERSION} ${fingerprint(config["redaction.patterns"].join("\n"))}`;
}

/** Runs `work` with another folder's `redaction.patterns` beside this one's. */
export function redactingAs<T>(workspace: Workspace, { config }: LoadedConfig, work: () => T): T {
  const own = workspace.config["redaction.patterns"];
  useExtraSecretPatterns([...new Set([...own, ...config["redaction.patterns"]])]);
  try {
    return work();
  } finally {
    useExtraSecretPatterns(own);
  }
}

function rewrite(db: Database, row: TranscriptRow, change: Parameters<typeof rewritePassages>[2]): number {
  const progress = row.progress === null ? undefined : (JSON.parse(row.progress) as Progress);
  const changed = (text: string): string => change({ id: 0, time: 0, text });
  for (const call of Object.values(progress?.carried.running ?? {})) call.command = changed(call.command);
  if (progress) progress.carried.touched = progress.carried.touched.map(changed);
  const stored = progress ? JSON.stringify(progress) : null;
  if (stored !== row.progress) db.run("UPDATE transcripts SET progress = ? WHERE id = ?", stored, row.id);
  return rewritePassages(db, row.id, change) + Number(stored !== row.progress);
}

/**
 * Redacts what was stored under other rules: in any project when the built-in rules are newer, and in `scope` when
 * the user's patterns differ. Newer rules also have each transcript read again, since a passage lacks its surroundings.
 * Returns whether any session was behind.
 */
export function redactAgain(workspace: Workspace, db: Database, scope: Scope, settingsAt: SettingsAt): boolean {
  const isOlder = ({ redaction }: TranscriptRow): boolean => !(Number.parseInt(redaction, 10) >= REDACTION_VERSION);
  const behind = db
    .all<TranscriptRow>("SELECT DISTINCT root, project, redaction FROM transcripts WHERE passages > 0")
    .filter((group) => {
      if (isOlder(group)) return true;
      const settings = group.root !== null && isInScope(group, scope) && settingsAt(group.root);
      return settings && !settings.unsure && rulesName(settings) !== group.redaction;
    });
  for (const group of behind) {
    const settings = settingsAt(group.root ?? workspace.root);
    const redactGroup = (): void => {
      const sql = "SELECT id, progress FROM transcripts WHERE root IS ? AND redaction = ? AND passages > 0";
      for (const row of db.all<TranscriptRow>(sql, group.root, group.redaction)) {
        rewrite(db, row, ({ id, text }) => redactedAgain({ kind: kindOf(id), text }));
        db.run("UPDATE transcripts SET redaction = ? WHERE id = ?", rulesName(settings), row.id);
        if (isOlder(group)) db.run("UPDATE transcripts SET progress = NULL, extent = -1 WHERE id = ?", row.id);
      }
      db.run("DELETE FROM sweeps");
    };
    redactingAs(workspace, settings, () => db.transaction(redactGroup));
  }
  return behind.length > 0;
}

/** Passes all stored text, of every project, through `erase`. False if a reader kept traces from being wiped. */
export function eraseWords(workspace: Workspace, erase: (text: string) => string): boolean {
  if (!statOf(workspace.home.path("recall"))) return true;
  return withIndex({ workspace, log: () => undefined }, (db) => {
    const changed = db.transaction(() =>
      db
        .all<TranscriptRow>("SELECT id, progress FROM transcripts")
        .reduce((sum, row) => sum + rewrite(db, row, ({ text }) => erase(text)), 0),
    );
    return changed === 0 || wipeTraces(db);
  });
}
