import { join, resolve } from "node:path";
import { guardsFile } from "../../../knowledge/guards/guard.ts";
import { openForEdit, requireInside } from "../../../lib/edit-file.ts";
import { UserError } from "../../../lib/errors.ts";
import { pathWithin } from "../../../lib/files.ts";
import { landingPath } from "../../../shell/call.ts";
import { createFile } from "../../../workflow/create.ts";
import {
  configTemplate,
  GUARDS_TEMPLATE,
  PROTOCOL_HEADING,
  PROTOCOL_TEMPLATE,
  RULES_TEMPLATE,
} from "../../../workflow/templates.ts";
import { configFile } from "../../../workspace/config/load.ts";
import { action, JSON_FLAG } from "../command.ts";
import { report, table } from "../output.ts";
import { openRuntime } from "../runtime.ts";

type Result = "created" | "appended" | "kept";

function appendProtocol(path: string): Result {
  const file = openForEdit(path, 0o644);
  if (file.text?.includes(PROTOCOL_HEADING)) return "kept";
  file.save(
    file.text ? `${file.text}${file.text.endsWith("\n") ? "" : "\n"}\n${PROTOCOL_TEMPLATE}` : PROTOCOL_TEMPLATE,
  );
  return file.text === undefined ? "created" : "appended";
}

export const init = action({
  description: "Set this repository up with a config, rules and guards to commit; overwrites nothing",
  args: {
    protocol: { type: "boolean", description: "Also write the orchestrator's update protocol" },
    "append-to": { type: "string", valueHint: "FILE", description: "Add that protocol to an agent's instructions" },
    ...JSON_FLAG,
  },
  examples: ["tidemark init", "tidemark init --append-to AGENTS.md"],
  run({ protocol, "append-to": instructions, json }) {
    const { workspace } = openRuntime();
    const { root, home } = workspace;
    const folder = join(root, ".tidemark");
    if (landingPath(folder) === landingPath(home.dir))
      throw new UserError(`${folder} holds your personal settings. Run this in a repository.`);
    requireInside(root, folder);
    const wanted = new Map([
      [configFile(root), configTemplate()],
      [join(folder, "rules.md"), RULES_TEMPLATE],
      [guardsFile(workspace, "team"), GUARDS_TEMPLATE],
    ]);
    const separate = protocol && instructions === undefined;
    if (separate) wanted.set(join(folder, "orchestrator.md"), PROTOCOL_TEMPLATE);
    const files = [...wanted].map(([path, text]): { path: string; result: Result } => ({
      path,
      result: createFile(path, text) ? "created" : "kept",
    }));
    if (instructions !== undefined) {
      const path = resolve(instructions);
      files.push({ path, result: home.withEditLock(path, () => appendProtocol(path)) });
    }
    report(json, { files }, () => [
      ...table(files.map(({ path, result }) => [result, pathWithin(root, path) ?? path])),
      ...(separate
        ? ["Point your agent's instructions at .tidemark/orchestrator.md, or use --append-to AGENTS.md."]
        : []),
    ]);
  },
});
