/** Reads the rules that a person typed out of a transcript. Nothing here touches the store. */

import { redact } from "../../lib/redact.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Host } from "../../model/host.ts";
import type { Cursor } from "../../model/transcript.ts";
import { type Correction, detectCorrections } from "./detect/index.ts";
import { canonicalLanguage, type Evidence } from "./memory.ts";

/** Starts what we send to the rewording command, whose agent files it as a prompt. */
export const REWORD_TAG = "<tidemark-reword>";

/** One rule, said once. */
export interface Saying extends Correction {
  /** The same in every copy of the prompt, however often it is read: a fork keeps its times. */
  mark: string;
  evidence: Evidence;
}

/** Where a read stopped, and what the transcript's start said. */
export interface Bookmark {
  cursor: Cursor;
  cwd?: string;
  session?: string;
}

export interface Heard {
  sayings: Saying[];
  prompts: number;
  bookmark: Bookmark;
  done: boolean;
}

/** A rule or a quote may be cut in the middle of a secret, so a prompt that holds one is read again without it. */
function safeCorrections(prompt: string): Correction[] {
  const found = detectCorrections(prompt);
  const redacted = found.length > 0 ? redact(prompt) : prompt;
  return redacted === prompt ? found : detectCorrections(redacted);
}

/** A transcript's clock may be wrong, and a rule from the future would outrank all others. */
function pastTime(time: string | undefined): string {
  return new Date(Math.min(Date.parse(time ?? "") || Infinity, Date.now())).toISOString();
}

export function readSayings(host: Host, path: string, from?: Bookmark, deadline?: number): Heard {
  // A transcript that has shrunk was rewritten.
  const start = from && from.cursor.position <= (host.transcript.stat(path)?.end ?? 0) ? from : undefined;
  let { cwd, session } = start ?? {};
  const sayings: Saying[] = [];
  let prompts = 0;
  const { done, ...cursor } = host.transcript.read(
    path,
    (entry) => {
      if (entry.kind === "session") {
        cwd ??= entry.cwd;
        session = entry.id ?? session;
      }
      if (entry.kind !== "prompt" || entry.text.startsWith(REWORD_TAG)) return;
      prompts++;
      for (const found of safeCorrections(entry.text)) {
        sayings.push({
          ...found,
          language: found.language && canonicalLanguage(found.language),
          mark: `said:${fingerprint(`${entry.time ?? session ?? path}\n${found.quote}\n${found.text}`)}`,
          evidence: {
            quote: found.quote,
            time: pastTime(entry.time),
            host: host.name,
            session: session ?? null,
            reported: false,
          },
        });
      }
    },
    { want: "prompts", from: start?.cursor, deadline },
  );
  return { sayings, prompts, bookmark: { cursor, cwd, session }, done };
}
