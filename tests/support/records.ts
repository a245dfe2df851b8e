import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { foldSnapshot } from "../../src/apps/library/transcript.ts";
import { detectHost } from "../../src/hosts/registry.ts";
import { scratchDir } from "./scratch.ts";

/** The snapshot of a whole transcript, with no settings of this machine in play. */
export const snapshotOf = (path, host) =>
  foldSnapshot(path, { host, cwd: dirname(path), env: { HOME: dirname(path) } });

/** What tidemark makes of a transcript with these records, or this text, when nobody names its agent. */
export function readRecords(records, name = "transcript.jsonl") {
  using dir = scratchDir();
  const path = join(dir.path, name);
  writeFileSync(
    path,
    typeof records === "string" ? records : records.map((each) => `${JSON.stringify(each)}\n`).join(""),
  );
  const host = detectHost(path);
  return { host: host.name, tail: host.transcript.tail(path), ...snapshotOf(path) };
}
