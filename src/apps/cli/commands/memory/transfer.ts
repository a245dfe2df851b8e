import { resolve } from "node:path";
import { listMemories } from "../../../../knowledge/memory/queries.ts";
import { restoreAdvice, takeDamageNotice } from "../../../../knowledge/memory/store/side-files.ts";
import { withStore } from "../../../../knowledge/memory/store/store.ts";
import { toMarkdown } from "../../../../knowledge/rules/markdown.ts";
import {
  copiesToRestore,
  exportMemories,
  type Imported,
  importMemories,
  restoreCopy,
} from "../../../../knowledge/rules/transfer.ts";
import { UserError } from "../../../../lib/errors.ts";
import { readText, statOf } from "../../../../lib/files.ts";
import { plural } from "../../../../lib/text.ts";
import { action, JSON_FLAG } from "../../command.ts";
import { print, report } from "../../output.ts";
import { openRuntime } from "../../runtime.ts";
import { overBudgetLines, useStore } from "./shared.ts";

const MAX_IMPORT_BYTES = 64 * 1024 * 1024;

function importLines(verb: string, result: Imported): string[] {
  const { imported, skipped, updated, forgotten, forgotten_here, guards, doubtful, left_out } = result;
  const counts = [
    `${verb} ${plural(imported, "memory", "memories")}`,
    updated > 0 && `${updated} changed`,
    forgotten > 0 && `${forgotten} forgotten, as there`,
    skipped > forgotten_here && `${skipped - forgotten_here} already there`,
    forgotten_here > 0 && `${forgotten_here} left out as forgotten ("tidemark memory add" brings one back)`,
    guards > 0 && `${plural(guards, "other guard")} added or removed`,
  ];
  return [
    `${counts.filter(Boolean).join("; ")}.`,
    ...left_out.map(({ line, reason }) => `Left out line ${line}: ${reason}`),
    ...(doubtful.length > 0 ? ['These may mean something else alone, and wait for "tidemark memory review":'] : []),
    ...doubtful.map(({ id, text }) => `  ${id}  ${text}`),
  ];
}

/** `imported` and `skipped` are always there, and the rest only with something to say. */
function importData({ imported, skipped, ...rest }: Imported): object {
  const told = Object.entries(rest).filter(([, value]) => (Array.isArray(value) ? value.length : value) > 0);
  return { imported, skipped, ...Object.fromEntries(told) };
}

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
  description: "Merge a JSON export, or add the list items of a Markdown file",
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
    const { result, budget } = useStore(openRuntime(), (store) => ({
      result: importMemories(store, path, text, { pending }),
      budget: overBudgetLines(store),
    }));
    report(json, importData(result), () => [...importLines("Imported", result), ...budget]);
  },
});

export const restore = action({
  description: "Bring lost memories back from an automatic copy of the store",
  args: {
    copy: { type: "positional", required: false, description: "A file in memory-copies; the newest by default" },
    ...JSON_FLAG,
  },
  examples: ["tidemark memory restore"],
  run({ copy, json }) {
    const runtime = openRuntime();
    const folder = runtime.workspace.home.path("memoryCopies");
    const named = copy && [resolve(copy), resolve(folder, copy)].find((path) => statOf(path)?.size);
    if (copy && !named) throw new UserError(`${copy}: no such copy. They are in ${folder}.`);
    const restored = withStore(runtime.workspace, (store) => {
      const paths = named ? [named] : copiesToRestore(store).map(({ path }) => path);
      return paths.map((path) => ({ path, result: restoreCopy(store, path) }));
    });
    if (restored.length === 0) throw new UserError(`${folder} holds no copy. ${restoreAdvice(runtime.workspace.home)}`);
    // Its advice has just been followed.
    takeDamageNotice(runtime.workspace.home);
    const data = restored.map(({ path, result }) => ({ copy: path, ...importData(result) }));
    report(json, data, () =>
      restored.flatMap(({ path, result }) => [`From ${path}:`, ...importLines("Restored", result)]),
    );
  },
});
