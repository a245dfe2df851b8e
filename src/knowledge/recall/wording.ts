/** How the CLI and the MCP tool put a result into words. */

import { clip } from "../../lib/text.ts";
import type { PassageKind } from "./passage-id.ts";
import type { RecallHit, RecallOptions, RecallResult } from "./search.ts";
import type { Turn } from "./turns.ts";

const MAX_NAMED_WORDS = 6;

const KIND_LABELS: Record<PassageKind, string> = {
  prompt: "user said",
  answer: "agent said",
  command: "ran",
  edit: "edited",
  read: "read",
};

/** An ISO time as `2026-03-02 14:05 UTC`. */
export function describeTime(time: string): string {
  return `${time.slice(0, 16).replace("T", " ")} UTC`;
}

/** When and where it was said, as in `2026-03-02 14:05 UTC, claude-code 1a2b3c4d, user said`. */
export function describeSource({ time, host, session, kind, project }: RecallHit): string {
  return `${describeTime(time)}, ${host} ${session.slice(0, 13)}${project ? ` in ${project}` : ""}, ${KIND_LABELS[kind]}`;
}

export function describeTurn({ kind, text }: Turn): string {
  return `${KIND_LABELS[kind]}: ${text}`;
}

export function describeUnknown({ unknown }: RecallResult): string[] {
  const words = unknown.slice(0, MAX_NAMED_WORDS).map((word) => clip(word, 60));
  return words.length > 0 ? [`Not found: ${words.join(", ")}${unknown.length > words.length ? ", …" : "."}`] : [];
}

export function describeNothing({ allProjects, since, until, file, kind }: RecallOptions): string {
  const advice = (since ?? until ?? file ?? kind) ? "other words or fewer filters" : "fewer or other words";
  return `Nothing in ${allProjects ? "any" : "this"} project's sessions matches. Try ${advice}.`;
}
