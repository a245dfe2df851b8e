/** What a config that is not valid still says about privacy. A slip of the hand must not switch a protection off. */
import { nearest } from "../../lib/text.ts";
import { CONFIG_KEYS, type ConfigKey } from "./keys.ts";
import { parseBoolean } from "./values.ts";

/** Each of these, when false, stops something from being stored. */
export const STORING_SWITCHES: readonly ConfigKey[] = ["recall.enabled", "memory.enabled", "fixes.enabled"];

/** Stands in for a pattern of which nothing can be read: any long word with a digit. */
const ANY_CODE = "\\b(?=[\\w-]{0,40}\\d)[\\w-]{8,}";

/** Each `name = value` with its section, taken line by line. A value keeps its quotes, and may span lines. */
export function looseStatements(text: string): [name: string, raw: string][] {
  const statements: [string, string][] = [];
  let section = "";
  for (const line of text.split("\n").map((each) => each.trim())) {
    const [, header] = /^(?=\[|\S*\]$)\[* ?([a-z_]+) ?\]*\s*(?:#.*)?$/i.exec(line) ?? [];
    const [, name, raw = ""] = /^((?:[\w.]|"\w+"| \. )+)\s*[=: ](.*)/.exec(line) ?? [];
    const last = statements.at(-1);
    if (header) section = `${header}.`;
    else if (name) {
      const bare = name.replace(/[" ]/g, "");
      const full = bare.includes(".") ? bare : section + bare;
      const inline = /^\s*\{(.*?)\}?$/.exec(raw)?.[1]?.split(/,(?=\s*\w+\s*=)/);
      if (inline) statements.push(...looseStatements(`[${bare}]\n${inline.join("\n")}`));
      else statements.push([full, raw]);
    } else if (last && !line.startsWith("#")) last[1] += `\n${line}`;
  }
  return statements;
}

/** The cautious reading of one statement, if its name is that of a protection, or nearly. */
export function protectionIn(name: string, raw: string): [ConfigKey, unknown] | undefined {
  const key = nearest(name.toLowerCase(), CONFIG_KEYS);
  if (key === "redaction.patterns") return [key, loosePatterns(raw)];
  const said = parseBoolean(/\w+/.exec(raw)?.[0]);
  // With all of tidemark off, nobody would be told of the slip.
  if (name.toLowerCase() === "enabled") return said === false ? ["enabled", false] : undefined;
  return key && STORING_SWITCHES.includes(key) ? [key, said === true] : undefined;
}

function loosePatterns(raw: string): string[] {
  return raw
    .replace(/(?<=["'[\]],?) +#.*/g, "")
    .trim()
    .replace(/^\[|\]$/g, "")
    .split(/\n|["'”’] ?,? ?["'“‘]|["'”’], |, ?["'“‘]/)
    .map((item) => item.trim().replace(/^["'“‘]|["'”’]?\]?,$|["'”’]\]?$/g, ""))
    .filter(Boolean)
    .map((item) => usablePattern(item.replaceAll("\\\\", "\\")));
}

/** The pattern itself where it compiles; else its first plain text, with the rest of that word in any case. */
function usablePattern(source: string): string {
  try {
    return new RegExp(source).source;
  } catch {
    const plain = /(?<![\w\\[{?-])[\w-]{3,}/.exec(source.replace(/\\b/g, ""))?.[0];
    return plain ? `(?i:${plain})\\S*` : ANY_CODE;
  }
}
