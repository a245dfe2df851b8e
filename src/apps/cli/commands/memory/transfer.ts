import { resolve } from "node:path";
import { toMarkdown } from "../../../../knowledge/memory/markdown.ts";
import { listMemories } from "../../../../knowledge/memory/queries.ts";
import { exportMemories, importMemories } from "../../../../knowledge/memory/transfer.ts";
import { UserError } from "../../../../lib/errors.ts";
import { readText } from "../../../../lib/files.ts";
import { plural } from "../../../../lib/text.ts";
import { action, JSON_FLAG } from "../../command.ts";
import { print, report } from "../../output.ts";
import { openRuntime } from "../../runtime.ts";
import { overBudgetLines, useStore } from "./shared.ts";

const MAX_IMPORT_BYTES = 64 * 1024 * 1024;

export const exportCommand = action({
  description: "Print the whole store as JSON, or this project's rules as Markdown",
  args: {
    format: { type: "enum", options: ["json", "markdown"], default: "json", description: "JSON loses nothing" },
    ...JSON_FLAG,
  },
  examples: ["tidemark memory export > memories.json", "tidemark memory export --format markdown >> AGENTS.md"],
  run({ format, json }) {
    if (json && format !== "json") throw new UserError(`--json and --format ${format} exclude each other. Give one.`);
    print(
      useStore(openRuntime(), (store) =>
        format === "json"
          ? JSON.stringify(exportMemories(store), null, 2)
          : toMarkdown(listMemories(store, { reach: "here" })).trimEnd(),
      ),
    );
  },
});

export const importCommand = action({
  description: "Add the memories of a JSON export, or the list items of a Markdown file",
  args: {
    file: { type: "positional", required: true, description: "JSON or Markdown" },
    pending: { type: "boolean", description: "Queue them for review instead of approving them" },
    ...JSON_FLAG,
  },
  examples: ["tidemark memory import memories.json", "tidemark memory import CLAUDE.md --pending"],
  run({ file, pending, json }) {
    const path = resolve(file);
    const text = readText(path, MAX_IMPORT_BYTES);
    if (text === undefined) throw new UserError(`${path}: no such file. Check the path.`);
    const { budget, ...counts } = useStore(openRuntime(), (store) => ({
      ...importMemories(store, path, text, { pending }),
      budget: overBudgetLines(store),
    }));
    report(json, counts, () => [
      `Imported ${plural(counts.imported, "memory", "memories")}${counts.skipped > 0 ? `; ${counts.skipped} already there` : ""}.`,
      ...budget,
    ]);
  },
});
