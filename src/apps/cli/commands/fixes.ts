import { type Fix, forgetFixes, listFixes } from "../../../knowledge/fixes/store.ts";
import { UserError } from "../../../lib/errors.ts";
import { ago, plural } from "../../../lib/text.ts";
import { action, group, JSON_FLAG } from "../command.ts";
import { paint, report } from "../output.ts";
import { printable } from "../printable.ts";
import { openRuntime } from "../runtime.ts";

function fixLines({ id, failure, command, steps, worked_at }: Fix): string[] {
  return [
    `${paint("bold", id)}  ${printable(failure)}`,
    paint("dim", `  ${printable(command)} passed ${ago(Date.now() - Date.parse(worked_at))}, after:`),
    ...steps.map((step) => `    ${printable(step)}`),
  ];
}

const list = action({
  description: "Show what has fixed failed commands in this project",
  args: JSON_FLAG,
  examples: ["tidemark fixes list"],
  run({ json }) {
    const fixes = listFixes(openRuntime().workspace);
    report(json, fixes, () => (fixes.length > 0 ? fixes.flatMap(fixLines) : ["No fixes are remembered here."]));
  },
});

const forget = action({
  description: "Forget fixes, until they are seen to work again",
  args: {
    id: { type: "positional", required: false, description: "One or more ids from the list" },
    all: { type: "boolean", description: "All of this project's" },
    ...JSON_FLAG,
  },
  variadic: true,
  examples: ["tidemark fixes forget 3fa81c07"],
  run({ _: named, all, json }) {
    if (named.length > 0 === Boolean(all)) throw new UserError("give either the ids to forget or --all.");
    const { workspace } = openRuntime();
    const known = listFixes(workspace).map(({ id }) => id);
    const unknown = named.find((id) => !known.includes(id));
    if (unknown)
      throw new UserError(`there is no fix ${printable(unknown)} here. "tidemark fixes list" shows the ids.`);
    const forgotten = all ? known : [...new Set(named)];
    forgetFixes(workspace, forgotten);
    report(json, { forgotten }, () => [`Forgot ${plural(forgotten.length, "fix", "fixes")}.`]);
  },
});

export const fixes = group("List or forget what has fixed failed commands", { list, forget });
