/** Checks of tidemark's own files. */
import { accessSync, constants } from "node:fs";
import { basename, join } from "node:path";
import { guardProblems } from "../../knowledge/guards/store.ts";
import { findStoreLoss } from "../../knowledge/memory/store/health.ts";
import { MIGRATIONS } from "../../knowledge/memory/store/schema.ts";
import { restoreAdvice } from "../../knowledge/memory/store/side-files.ts";
import { RECALL_MIGRATIONS } from "../../knowledge/recall/store.ts";
import { listDir, statOf } from "../../lib/files.ts";
import { isDamage, withDatabase } from "../../lib/sqlite.ts";
import { ago, DAY, plural } from "../../lib/text.ts";
import { parseBoolean } from "../../workspace/config/values.ts";
import { QUIET_NOTE } from "../../workspace/first-install.ts";
import type { Home } from "../../workspace/home.ts";
import { readLog } from "../../workspace/log.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { attempting, error, fromProblem, ok, type Verdict, warning } from "./finding.ts";

const SHOWN_ERRORS = 5;
const FULL_NOTE =
  'The profile is full: every prompt gets the monitor and reminders. For calm prompts to add nothing, run "tidemark config set profile quiet".';

export function checkConfig(workspace: Workspace): Verdict[] {
  const { problems, env, config, origins, unsure } = workspace;
  const verdicts = [...problems, ...guardProblems(workspace)].map((each) => fromProblem("error", each, "Correct it."));
  if (parseBoolean(env.TIDEMARK_DISABLE)) verdicts.push(warning("TIDEMARK_DISABLE silences every hook.", "Unset it."));
  if (!config.enabled)
    verdicts.push(warning(`${origins.enabled?.source} turns tidemark off here.`, "Remove that `enabled = false`."));
  if (unsure) verdicts.push(warning("Nothing expires while your settings are in doubt.", "Correct the errors above."));
  const profile = ok(config.profile === "quiet" ? QUIET_NOTE : FULL_NOTE);
  return [...(verdicts.length > 0 ? verdicts : [ok("The config and the guards read without a fault.")]), profile];
}

function checkHome(home: string): Verdict {
  const stats = statOf(home);
  if (!stats) return ok(`${home} does not exist yet.`);
  if (!stats.isDirectory()) return error(`${home} is not a folder.`, "Move it away, or set TIDEMARK_HOME.");
  try {
    accessSync(home, constants.W_OK);
  } catch {
    return error(`${home} cannot be written, so nothing is saved.`, "Check its owner and permissions.");
  }
  return process.platform !== "win32" && (stats.mode & 0o077) !== 0
    ? warning(`${home} is open to other users.`, "Give it mode 700.")
    : ok(`${home} is private and writable.`);
}

function checkDatabase(path: string, migrations: readonly string[], remedy: string): Verdict[] {
  if (!statOf(path)) return [];
  try {
    const verdict = withDatabase(path, { migrations, readOnly: true }, (db) =>
      db.get<{ integrity_check: string }>("PRAGMA integrity_check(1)"),
    );
    if (verdict?.integrity_check === "ok") return [ok(`${basename(path)} passes SQLite's integrity check.`)];
  } catch (cause) {
    if (!isDamage(cause)) throw cause;
  }
  return [error(`${path} is damaged.`, remedy)];
}

function checkMemories(home: Home): Verdict[] {
  const verdicts = checkDatabase(home.path("memories"), MIGRATIONS, restoreAdvice(home));
  const loss = verdicts.some(({ status }) => status === "error") ? undefined : findStoreLoss(home);
  return loss ? [error(loss.message, loss.remedy)] : verdicts;
}

export function checkStorage({ home }: Workspace): Verdict[] {
  const setAside = listDir(home.dir).filter(({ name }) => /\.db\.damaged-.*\d$/.test(name));
  return [
    checkHome(home.dir),
    ...attempting(() => checkMemories(home)),
    ...attempting(() =>
      checkDatabase(home.path("recall"), RECALL_MIGRATIONS, "Delete it; the next query builds it again."),
    ),
    ...setAside.map(({ name }) =>
      warning(
        `${join(home.dir, name)} was set aside as damaged.`,
        name.startsWith("recall") ? "Delete it." : `${restoreAdvice(home)} Then delete it.`,
      ),
    ),
  ];
}

export function checkLog({ home }: Workspace): Verdict[] {
  const recent = readLog(home).filter(({ time, message }) => Date.now() - Date.parse(time) < DAY && message);
  if (recent.length === 0) return [ok("No hook has logged an error in the last 24 hours.")];
  const kinds = [...Map.groupBy(recent.toReversed(), ({ message }) => String(message).replace(/\d+/g, "")).values()];
  const verdicts = kinds.slice(0, SHOWN_ERRORS).flatMap(([latest, ...earlier]) => {
    if (!latest) return [];
    const when = `${plural(earlier.length + 1, "time")}, last ${ago(Date.now() - Date.parse(latest.time))}`;
    return fromProblem("warning", `${latest.source} (${when}): ${latest.message}`, `See ${home.path("log")}.`);
  });
  const more = warning(`${plural(kinds.length - SHOWN_ERRORS, "other error")}.`, `See ${home.path("log")}.`);
  return kinds.length > SHOWN_ERRORS ? [...verdicts, more] : verdicts;
}
