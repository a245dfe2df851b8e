/** The `{"hooks": {"Event": [{"matcher", "hooks": [handler]}]}}` table, which three agents share. */

import { asArray, asObject, isObject, type Json } from "../../lib/json.ts";
import type { HookName } from "../../model/hooks.ts";
import { removeAt, setAt, valueAt, wrongShape } from "./json-settings.ts";
import { ownCommand } from "./own-command.ts";

export interface OwnHandler {
  event: string;
  location: (string | number)[];
  handler: Json;
  hook: HookName;
  program: string;
}

export function ownHandlers(settings: unknown): OwnHandler[] {
  return Object.entries(asObject(asObject(settings).hooks)).flatMap(([event, groups]) =>
    asArray(groups).flatMap((group, groupIndex) =>
      asArray(asObject(group).hooks).flatMap((each, index) => {
        const handler = asObject(each);
        const own = ownCommand(handler);
        return own ? { ...own, event, handler, location: ["hooks", event, groupIndex, "hooks", index] } : [];
      }),
    ),
  );
}

function removeHandler(text: string, { location }: OwnHandler): string {
  const alone = asArray(valueAt(text, location.slice(0, -1))).length === 1;
  return removeAt(text, alone ? location.slice(0, -2) : location);
}

export function removeHandlers(text: string): string {
  return ownHandlers(valueAt(text, [])).reduceRight(removeHandler, text);
}

/** As `removeHandlers`, but a group of ours that others follow is left empty, so that they keep their index. */
export function removeHandlersInPlace(text: string): string {
  return ownHandlers(valueAt(text, [])).reduceRight((result, own) => {
    const [groups, handlers] = [own.location.slice(0, 2), own.location.slice(0, 4)];
    const isLast = own.location[2] === asArray(valueAt(result, groups)).length - 1;
    const alone = asArray(valueAt(result, handlers)).length === 1;
    return alone && !isLast ? setAt(result, handlers, []) : removeHandler(result, own);
  }, text);
}

/** Ours are updated where they stand and new ones go last, since an agent may tie its trust in a hook to its place. */
export function addHandlers(text: string | undefined, path: string, wanted: Record<string, Json>): string {
  let result = text?.trim() ? text : "{}\n";
  const table = valueAt(result, ["hooks"]);
  if (table !== undefined && !isObject(table)) throw wrongShape(path, '"hooks"', "an object");
  const surplus = ownHandlers(valueAt(result, [])).filter(
    (own, index, all) => !(own.event in wanted) || all.findIndex(({ event }) => event === own.event) !== index,
  );
  result = surplus.reduceRight(removeHandler, result);
  for (const [event, handler] of Object.entries(wanted)) {
    const groups = valueAt(result, ["hooks", event]);
    if (groups !== undefined && !Array.isArray(groups)) throw wrongShape(path, `"hooks.${event}"`, "a list");
    const own = ownHandlers(valueAt(result, [])).find((found) => found.event === event);
    result = own ? setAt(result, own.location, handler) : setAt(result, ["hooks", event, -1], { hooks: [handler] });
  }
  return result;
}
