/** The words of the made-up week. */
import type { SyntheticHost } from "../../hosts/synthetic.ts";

export interface Story {
  host: SyntheticHost;
  id: string;
  /** When it ended; 0 for the one that is still running. */
  hoursAgo: number;
  replies: number;
  request: string;
  todos: string[];
  tests: { exit?: number; output: string };
  finding: string;
  /** Commands that the agent tries, for the guards to judge. */
  attempts?: string[];
  corrections?: string[];
}

export const FILES = ["src/upload.ts", "src/backoff.ts", "src/chunks.ts", "src/queue.ts", "tests/upload.test.ts"];

/** Arguments of `memory add`. */
export const RULES = [
  ["Use pnpm, not npm.", "--guard"],
  ["Use tabs for indentation."],
  ["Run the linter before every commit."],
  ["Keep answers short, and lead with the result.", "--scope", "universal"],
  ["Prefer unknown over any.", "--scope", "language"],
  ["Never log a signed URL.", "--pin"],
  ["Mock the clock, and never sleep.", "--path", "tests/**"],
  ["Add a changeset for every public change.", "--team"],
];

/** Arguments of `guard add`. */
export const GUARDS = [
  ["--path", "src/generated/**", "--reason", "Edit the schema and run pnpm gen.", "--scope", "project"],
  ["--text", "console.log", "--path", "src/**", "--reason", "Use the logger.", "--here"],
  ["--require", "pnpm test", "--before", "git commit", "--reason", "Keep main green.", "--scope", "project"],
];

/** Oldest first. */
export const STORIES: Story[] = [
  {
    host: "opencode",
    id: "ses_41c07be2d9",
    hoursAgo: 98,
    replies: 44,
    request: "Write the migration guide for version 3 of the uploader.",
    todos: ["List the breaking changes", "Add before and after examples"],
    tests: { output: "48 passed" },
    finding: "The guide covers the renamed timeout option and the new retry defaults.",
    corrections: ["No, don't use tabs for indentation. Use spaces instead."],
  },
  {
    host: "gemini-cli",
    id: "b7e04a19-52c8",
    hoursAgo: 51,
    replies: 58,
    request: "Find out why large uploads time out behind the gateway.",
    todos: ["Reproduce with a 2 GB file", "Trace the gateway's idle timeout"],
    tests: { exit: 1, output: "TimeoutError: no response from the gateway after 30000 ms" },
    finding: "The gateway closes idle connections after 30 seconds, so each chunk has to stay under 8 MB.",
    attempts: ["npm install form-data"],
    corrections: ["You forgot again. Always run the linter before every commit."],
  },
  {
    host: "codex-cli",
    id: "019b52e6-7d40",
    hoursAgo: 20,
    replies: 132,
    request: "Split uploads into resumable chunks. Keep the wire format as it is.",
    todos: ["Store each chunk's offset", "Resume after a dropped connection"],
    tests: { output: "61 passed" },
    finding: "Chunks now resume from the last offset that the server confirmed, and a timeout costs one chunk.",
    attempts: ["npm ci", "npm test"],
    corrections: [
      "Never force push. Add a new commit instead.",
      "Don't edit CHANGELOG.md, the release script writes it.",
    ],
  },
  {
    host: "claude-code",
    id: "3f9a61c2-08de",
    hoursAgo: 0,
    replies: 205,
    request: "Add retries with backoff to the uploader. Don't change the public API.",
    todos: ["Retry on 5xx in upload()", "Document the retry limit"],
    tests: { exit: 1, output: "AssertionError: expected 3 attempts, got 1" },
    finding: "The 503 is thrown before the retry loop. Next I will move the status check inside it.",
    attempts: ["rm src/generated/api.ts"],
  },
];
