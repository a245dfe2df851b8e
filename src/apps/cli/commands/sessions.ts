import { listSessions } from "../../../knowledge/recall/sessions.ts";
import { describeTime } from "../../../knowledge/recall/wording.ts";
import { clip } from "../../../lib/text.ts";
import { action, JSON_FLAG } from "../command.ts";
import { paint, report, table } from "../output.ts";
import { openRuntime } from "../runtime.ts";
import { indexingBar, note, wholeNumber } from "./recall.ts";

const DEFAULT_SESSIONS = 20;
const MAX_SESSIONS = 100_000;
const TITLE_WIDTH = 70;

export const sessions = action({
  description: "List this project's sessions, on every agent",
  args: {
    limit: { type: "string", valueHint: "N", default: String(DEFAULT_SESSIONS), description: "Sessions at most" },
    ...JSON_FLAG,
  },
  examples: ["tidemark sessions", "tidemark sessions --limit 100 --json"],
  run({ limit, json }) {
    const options = { limit: wholeNumber("--limit", limit, 1, MAX_SESSIONS), progress: indexingBar };
    const { sessions, more } = listSessions(openRuntime(), options);
    const rows = sessions.map(({ id, host, ended, peak_fill, title }) => [
      id,
      host,
      describeTime(ended),
      peak_fill === null ? "?" : `${Math.round(peak_fill * 100)}%`,
      clip(title ?? "", TITLE_WIDTH),
    ]);
    const heading = ["Session", "Agent", "Last active", "Peak fill", "Title"].map((name) => paint("dim", name));
    report(json, sessions, () => (rows.length > 0 ? table([heading, ...rows]) : ["This project has no sessions yet."]));
    if (more) note(json, `These are the latest ${sessions.length}; more were cut. Raise --limit to see them.`);
  },
});
