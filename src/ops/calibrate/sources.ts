import { join, resolve } from "node:path";
import { detectHost, hostNamed } from "../../hosts/registry.ts";
import type { Found } from "../../knowledge/recall/discover.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import { listDir, statOf } from "../../lib/files.ts";
import type { Runtime } from "../../session/session.ts";
import { listTranscripts } from "../../session/transcripts.ts";

function filesUnder(dir: string): string[] {
  return listDir(dir).flatMap((entry) => {
    const path = join(dir, entry.name);
    if (entry.isDirectory()) return filesUnder(path);
    return /\.jsonl?$/.test(entry.name) && statOf(path)?.isFile() ? path : [];
  });
}

/** The transcripts in `paths`, which are files or folders; with none, all that the hosts keep. */
export function findTranscripts(runtime: Runtime, paths: string[], hostName: string | undefined): Found[] {
  if (paths.length === 0) return listTranscripts(runtime).filter(({ host }) => host.name === (hostName ?? host.name));
  const files = paths.flatMap((given) => {
    const stats = statOf(given);
    if (!stats) throw new UserError(`${resolve(given)}: no such file or folder. Check the path.`);
    return stats.isDirectory() ? filesUnder(resolve(given)).sort() : resolve(given);
  });
  return [...new Set(files)].flatMap((path) => {
    try {
      const host = hostName ? hostNamed(hostName) : detectHost(path);
      const ref = host.transcript.stat(path);
      return ref ? { ...ref, host } : [];
    } catch (error) {
      runtime.log(messageOf(error));
      return [];
    }
  });
}
