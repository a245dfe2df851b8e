import { z } from "zod";
import { formatHits, recall } from "../../knowledge/recall/search.ts";
import { tool, words } from "./tool.ts";

const RECALL_HITS = 5;

export const sessionRecall = tool({
  description: "Search what was said and done in this project's sessions, including this one before a compaction.",
  input: z.object({ query: words("A few keywords, a file name or an error message") }),
  readOnly: true,
  run: (caller, { query }) => formatHits(recall(caller, query, { limit: RECALL_HITS })),
});
