/** Reads the rules that a person typed out of a transcript. Nothing here touches the store. */

import { REDACTED, redact, withoutPrivate } from "../../lib/redact.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Host } from "../../model/host.ts";
import type { Cursor } from "../../model/transcript.ts";
import { follow } from "../../session/follow.ts";
import { statedHash, statedRules } from "../../session/remember-prompt.ts";
import { type Correction, detectCorrections } from "./detect/index.ts";
import { FAINT_THRESHOLD } from "./detect/model.ts";
import { canonicalLanguage, type Evidence } from "./memory.ts";
import { overlaps } from "./same-words.ts";

/** Starts what we send to the rewording command, whose agent files it as a prompt. */
export const REWORD_TAG = "<tidemark-reword>";

/** One rule, said once. */
export interface Statement extends Correction {
  /** The same in every copy of the prompt, however often it is read: a fork keeps its times. */
  hash: string;
  evidence: Evidence;
}

/** Where a read stopped, and what the transcript's start said. */
export interface Bookmark {
  cursor: Cursor;
  cwd?: string;
  session?: string;
  /** The user has taken turns back, and the proposals from them are yet to be withdrawn. */
  rewound?: boolean;
}

export interface StatementsRead {
  /** Faint ones too, which count only when another session has them as well. */
  statements: Statement[];
  prompts: number;
  bookmark: Bookmark;
  done: boolean;
}

/** A rule or a quote may be cut in the middle of a secret, so a prompt that holds one is read again without it. */
function safeCorrections(prompt: string): Correction[] {
  const open = withoutPrivate(prompt);
  const found = detectCorrections(open, FAINT_THRESHOLD);
  const redacted = found.length > 0 ? redact(prompt) : prompt;
  const safe = redacted === prompt ? found : detectCorrections(redacted, FAINT_THRESHOLD);
  // Nobody can follow a rule whose private part is cut out.
  return open === prompt ? safe : safe.filter(({ text }) => !text.includes(REDACTED));
}

/** A transcript's clock may be wrong, and a rule from the future would outrank all others. */
function pastTime(time: string | undefined): string {
  return new Date(Math.min(Date.parse(time ?? "") || Infinity, Date.now())).toISOString();
}

/** For a first read: the agent may have proposed a rule in a turn that is gone already. */
function wasRewound({ transcript }: Host, path: string, deadline = Infinity): boolean {
  const { rewinds = [] } = transcript.rewinds?.(path, 0, [], deadline) ?? {};
  return rewinds.length > 0 || (transcript.replaces?.(path) ?? []).length > 0;
}

export function readStatements(host: Host, path: string, from?: Bookmark, deadline?: number): StatementsRead {
  let { cwd, session, rewound } = from ?? {};
  const statements: Statement[] = [];
  let prompts = 0;
  const { cursor, done } = follow(host, path, {
    from: from?.cursor,
    want: "prompts",
    deadline,
    restart() {
      [cwd, session, rewound] = [undefined, undefined, true];
    },
    visit(entry) {
      if (entry.kind === "session") {
        cwd ??= entry.cwd;
        session = entry.id ?? session;
      }
      if (entry.kind !== "prompt" || entry.text.startsWith(REWORD_TAG)) return;
      prompts++;
      const stated = statedRules(entry.text);
      const origin = { time: pastTime(entry.time), host: host.name, session: session ?? null, reported: false };
      for (const found of safeCorrections(entry.text)) {
        const command = stated.find(({ text }) => overlaps(found.quote, redact(text)));
        statements.push({
          ...found,
          language: found.language && canonicalLanguage(found.language),
          hash: command
            ? statedHash(session ?? path, command)
            : `said:${fingerprint(`${entry.time ?? session ?? path}\n${found.quote}\n${found.text}`)}`,
          evidence: { quote: found.quote, ...origin },
        });
      }
    },
  });
  if (!from && prompts > 0 && wasRewound(host, path, deadline)) rewound = true;
  return { statements, prompts, bookmark: { cursor, cwd, session, rewound }, done };
}
