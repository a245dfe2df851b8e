import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { detectHost } from "../../src/hosts/registry.ts";
import { foldTranscript } from "../../src/session/snapshot/store.ts";
import { scratchDir } from "./scratch.ts";

/** What tidemark makes of a transcript with these records, or this text, when nobody names its agent. */
export function readRecords(records, name = "transcript.jsonl") {
  using dir = scratchDir();
  const path = join(dir.path, name);
  writeFileSync(
    path,
    typeof records === "string" ? records : records.map((each) => `${JSON.stringify(each)}\n`).join(""),
  );
  const host = detectHost(path);
  return { host: host.name, tail: host.transcript.tail(path), ...foldTranscript(host.transcript, path) };
}
