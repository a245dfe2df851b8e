import { saveCheckpoint } from "../../../features/continuity/checkpoint.ts";
import { messageOf, UserError } from "../../../lib/errors.ts";
import { ago, clip } from "../../../lib/text.ts";
import { snapshotLines } from "../../../ops/views/snapshot.ts";
import { type Checkpoint, listCheckpoints, readCheckpoint } from "../../../session/checkpoints.ts";
import { fullReading } from "../../../session/full-reading.ts";
import { action, group, JSON_FLAG } from "../command.ts";
import { paint, report, table, warn } from "../output.ts";
import { chooseSession, openRuntime, SESSION_FLAGS } from "../runtime.ts";

function facts({ time, trigger, fill }: Checkpoint): string[] {
  return [
    ago(Date.now() - Date.parse(time)),
    trigger,
    fill.fill === null ? "fill unknown" : `${Math.round(fill.fill * 100)}% full`,
  ];
}

const list = action({
  description: "List this worktree's checkpoints, oldest first",
  args: JSON_FLAG,
  examples: ["tidemark checkpoint list"],
  run({ json }) {
    const found = listCheckpoints(openRuntime().workspace).flatMap(({ path }) => {
      try {
        return { ...readCheckpoint(path), path };
      } catch (error) {
        warn(messageOf(error));
        return [];
      }
    });
    const summaries = found.map(({ snapshot, workflow: _, ...rest }) => ({ ...rest, goal: snapshot.goal }));
    report(json, summaries, () =>
      found.length === 0
        ? ["No checkpoints yet. One is saved before each compaction."]
        : table(found.map((each) => [paint("cyan", each.id), ...facts(each), clip(each.snapshot.goal ?? "", 70)])),
    );
  },
});

const show = action({
  description: "Show one checkpoint",
  args: {
    id: { type: "positional", required: false, description: "Such as cx-003; the latest by default" },
    ...JSON_FLAG,
  },
  examples: ["tidemark checkpoint show cx-003"],
  run({ id, json }) {
    const { workspace } = openRuntime();
    const file = listCheckpoints(workspace).findLast(
      (each) => id === undefined || each.number === Number(id.replace("cx-", "")),
    );
    if (!file)
      throw new UserError(
        `no checkpoint ${id ?? "yet"} in ${workspace.root}. "tidemark checkpoint list" shows what there is.`,
      );
    const stored = readCheckpoint(file.path);
    const git = stored.git && `${stored.git.branch ?? "detached"} at ${stored.git.head?.slice(0, 7) ?? "no commit"}`;
    const heading = [...facts(stored), `compaction ${stored.compaction}`, git, stored.partial && "partial"]
      .filter(Boolean)
      .join(", ");
    report(json, stored, () => [
      `${paint("bold", stored.id)}: ${heading}`,
      paint("dim", file.path),
      "",
      ...snapshotLines(stored.snapshot, workspace.root),
    ]);
  },
});

const create = action({
  description: "Save a checkpoint now",
  args: { ...SESSION_FLAGS, ...JSON_FLAG },
  examples: ["tidemark checkpoint create"],
  async run(args) {
    const session = chooseSession(openRuntime(), args);
    const { id, path } = await saveCheckpoint(session, fullReading(session), "command");
    report(args.json, { id, path }, () => [`Saved checkpoint ${id} in ${path}.`]);
  },
});

export const checkpoint = group("List, show and create checkpoints", { list, show, create });
