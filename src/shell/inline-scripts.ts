/** What a script that is typed into a command line, as in `python3 - <<EOF`, does with files. A guess from its text. */
import type { Invocation } from "./invocations.ts";

const INTERPRETER = /^(?:python[\d.]*|node|bun|ruby)$/;
/** A path that is opened, or put into a variable for that. */
const OPENED =
  /(?:\b(?:open|Path|(?:read|write)FileSync|File\.(?:read|write))\(|^\w+ ?= ?)["']([\w@./-]+\.[A-Za-z]\w*)["']/gm;
/** A variable's name, and the path that it is given if that is all of the value. */
const ASSIGNED =
  /(?:^|[;\n])[ \t]{0,40}(?:const |let |var )?(\w{1,40}) ?=(?!=) ?(?:(?:(?:pathlib\.)?Path\()?["']([\w@./-]{1,300})["']\)?(?=[ \t]{0,9}(?:[;\r\n]|$)))?/g;
/** The path or the variable that a call writes to. */
const WRITTEN =
  /\bopen\(([^,()\n]{1,300}), ?(?:mode=)?["'][wax]|\b(?:(?:write|append)FileSync|(?:File|Bun)\.write)\(([^,()\n]{1,300}),|(?:\bPath\(([^()\n]{1,300})\)|(?<![\w.])(\w{1,40}))\.write_(?:text|bytes)\(/g;

export interface InlineScript {
  files: string[];
  /** One entry for each write: its file, or undefined where the script works that out. */
  writes: (string | undefined)[];
}

/** Undefined for any other command. */
export function inlineScriptOf({ program, args, input }: Invocation): InlineScript | undefined {
  const script = INTERPRETER.test(program) ? (args[0] === "-c" || args[0] === "-e" ? args[1] : input) : undefined;
  if (script === undefined) return undefined;
  const assigned = [...script.matchAll(ASSIGNED)];
  const variables = new Map<string | undefined, string | undefined>();
  let next = 0;
  const writes = [...script.matchAll(WRITTEN)].map((write) => {
    for (let each = assigned[next]; each && each.index < write.index; each = assigned[++next])
      variables.set(each[1], each[2]);
    const target = write.slice(1).find(Boolean) ?? "";
    return /^["']([\w@./-]+)["']$/.exec(target)?.[1] ?? variables.get(target);
  });
  return { files: [...new Set([...script.matchAll(OPENED)].map(([, path = ""]) => path))], writes };
}
