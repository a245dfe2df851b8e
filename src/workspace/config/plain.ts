/** Most config files are a few plain lines. Reading those here spares each hook the TOML parser's first run. */

/**
 * A comment, a `[section]`, or a name with a flag, a simple number or ASCII text that needs no escapes.
 * No two repeats may compete for the same spaces, or a repository's long line would stall a hook.
 */
const PLAIN_LINE =
  /^ *(?:#[ -~]*|\[[a-z_]+\] *|[a-z][a-z0-9_]* *= *(?:true|false|0|[1-9]\d{0,14}|0\.\d+|"[ !#-[\]-~]*") *)?$/;

function typed(text: string): unknown {
  if (text.startsWith('"')) return text.slice(1, -1);
  return text === "true" || text === "false" ? text === "true" : Number(text);
}

/** The settings by their dotted names. Undefined for a file with any other kind of line, or with a name given twice. */
export function plainSettings(text: string): [name: string, value: unknown][] | undefined {
  const settings: [string, unknown][] = [];
  const names = new Set<string>();
  let prefix = "";
  for (const raw of text.split("\n")) {
    if (!PLAIN_LINE.test(raw)) return undefined;
    const line = raw.trim();
    if (line === "" || line.startsWith("#")) continue;
    const equals = line.indexOf("=");
    const name = equals === -1 ? line.slice(1, -1) : prefix + line.slice(0, equals).trim();
    if (names.has(name)) return undefined;
    names.add(name);
    if (equals === -1) prefix = `${name}.`;
    else settings.push([name, typed(line.slice(equals + 1).trim())]);
  }
  return settings;
}
