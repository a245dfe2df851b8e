/** The `{"hooks": {"Event": [{"matcher", "hooks": [handler]}]}}` table, which three agents share. */

import { basename, dirname } from "node:path";
import { asArray, asObject, asString, isObject, type Json } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import type { HookName } from "../../model/hooks.ts";
import { portableLine } from "./command-line.ts";
import { removeAt, setAt, valueAt, wrongShape } from "./json-settings.ts";
import { ownCommand } from "./own-command.ts";
import { expandPath, isPortable } from "./portable.ts";
import { isServed } from "./served.ts";

export interface OwnHandler {
  event: string;
  location: (string | number)[];
  handler: Json;
  matcher?: string;
  hook: HookName;
  /** Empty for a call to the MCP server. */
  program: string;
  args: string[];
}

export function ownHandlers(settings: unknown): OwnHandler[] {
  return Object.entries(asObject(asObject(settings).hooks)).flatMap(([event, groups]) =>
    asArray(groups).flatMap((group, groupIndex) =>
      asArray(asObject(group).hooks).flatMap((each, index) => {
        const handler = asObject(each);
        const own = isServed(handler) ? { hook: "post-tool" as const, program: "", args: [] } : ownCommand(handler);
        const matcher = asString(asObject(group).matcher);
        return own ? { ...own, event, handler, matcher, location: ["hooks", event, groupIndex, "hooks", index] } : [];
      }),
    ),
  );
}

export function groupOf(handler: Json, matcher: unknown): Json {
  return matcher ? { matcher, hooks: [handler] } : { hooks: [handler] };
}

/** The file that the handler runs. With `args` no shell is involved, so nothing is expanded. */
export function programOf({ handler, program }: OwnHandler, env: Env): string {
  return Array.isArray(handler.args) ? program : expandPath(program, env);
}

/** Settings that spell our folder with a variable are shared with machines that may not have the MCP server. */
export function isShared(text: string | undefined, env: Env): boolean {
  return ownHandlers(valueAt(text ?? "", [])).some((own) => own.program !== programOf(own, env));
}

/** Where some of our hooks spell their folder with a variable, those that work stay and the others are spelled alike. */
function keptPortable(wanted: Json, present: OwnHandler | undefined, all: OwnHandler[], env: Env): Json {
  const { program = "", args = [] } = ownCommand(wanted) ?? {};
  const folder = all.map((own) => dirname(own.program)).find((each) => isPortable(each, dirname(program), env));
  if (folder === undefined) return wanted;
  const works = present && programOf(present, env) === program && present.args.join() === args.join();
  if (works) return present.handler;
  const { args: _args, ...shellForm } = wanted;
  return { ...shellForm, command: portableLine(`${folder}/${basename(program)}`, args) };
}

function removeHandler(text: string, { location }: OwnHandler): string {
  const alone = asArray(valueAt(text, location.slice(0, -1))).length === 1;
  return removeAt(text, alone ? location.slice(0, -2) : location);
}

/** An event that had an empty list in `original` gets it back. */
export function removeHandlers(text: string, original = ""): string {
  return ownHandlers(valueAt(text, [])).reduceRight((result, own) => {
    const event = ["hooks", own.event];
    const removed = removeHandler(result, own);
    const wasEmpty = JSON.stringify(valueAt(original, event)) === "[]";
    return wasEmpty && valueAt(removed, event) === undefined ? setAt(result, event, []) : removed;
  }, text);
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

/**
 * Ours are updated where they stand and new ones go last, since an agent may tie its trust in a hook to its place.
 * A wanted handler's `matcher` goes to its group, unless that holds somebody else's handlers too.
 */
export function addHandlers(text: string | undefined, path: string, wanted: Record<string, Json>, env: Env): string {
  let result = text?.trim() ? text : "{}\n";
  const table = valueAt(result, ["hooks"]);
  if (table !== undefined && !isObject(table)) throw wrongShape(path, '"hooks"', "an object");
  const surplus = ownHandlers(valueAt(result, [])).filter(
    (own, index, all) => !(own.event in wanted) || all.findIndex(({ event }) => event === own.event) !== index,
  );
  result = surplus.reduceRight(removeHandler, result);
  const before = ownHandlers(valueAt(result, []));
  for (const [event, { matcher, ...fresh }] of Object.entries(wanted)) {
    const groups = valueAt(result, ["hooks", event]);
    if (groups !== undefined && !Array.isArray(groups)) throw wrongShape(path, `"hooks.${event}"`, "a list");
    const own = ownHandlers(valueAt(result, [])).find((found) => found.event === event);
    const handler = isServed(fresh) ? fresh : keptPortable(fresh, own, before, env);
    const isAlone = own && asArray(valueAt(result, own.location.slice(0, 4))).length === 1;
    if (isAlone && matcher) result = setAt(result, [...own.location.slice(0, 3), "matcher"], matcher);
    result = own
      ? setAt(result, own.location, handler)
      : setAt(result, ["hooks", event, -1], groupOf(handler, matcher));
  }
  return result;
}
