/** How many of each a snapshot keeps, so that it stays small however long the session. */
export const KEPT = {
  prompts: 500,
  requests: 12,
  constraints: 100,
  choices: 12,
  files: 2000,
  workingFiles: 200,
  checks: 30,
  failures: 20,
  commits: 20,
  todos: 100,
  subagents: 12,
  calls: 200,
};

/** The longest that each text may be. `read` is how much of each end of a prompt is looked at. */
export const LENGTH = {
  goal: 900,
  prompt: 500,
  answer: 900,
  outcome: 300,
  reply: 200,
  line: 200,
  plan: 600,
  todo: 200,
  read: 20_000,
  command: 4000,
  path: 1000,
};
