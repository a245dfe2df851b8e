/** A copy of the user's config from when it last read without fault. It fills the gaps while the file is broken. */
import { peekText, statOf } from "../../lib/files.ts";
import type { Home } from "../home.ts";
import { type Layer, readFileLayer } from "./layers.ts";
import { STORING_SWITCHES } from "./salvage.ts";

export function keepLastGood(home: Home): void {
  const [path, copy] = [home.path("config"), home.path("configLastGood")];
  if (!statOf(path)) return void home.remove(copy);
  const text = peekText(path);
  if (text === undefined || text === peekText(copy)) return;
  if (!readFileLayer({ layer: "user", path }, text).unsure) home.write(copy, text);
}

/** The broken layer, with the copy's values for what it lacks and the patterns of both. */
export function overLastGood(broken: Layer, home: Home): Layer {
  const [path, copy] = [home.path("config"), home.path("configLastGood")];
  const good = readFileLayer({ layer: "user", path: copy }).values;
  const values = new Map([...good, ...broken.values]);
  const patterns = [good, broken.values].flatMap((each) => each.get("redaction.patterns")?.value ?? []);
  if (patterns.length > 0)
    values.set("redaction.patterns", { layer: "user", source: path, value: [...new Set(patterns)] });
  // With neither file readable, any of them may have been switched off.
  if (!statOf(copy) && peekText(path) === undefined)
    for (const key of STORING_SWITCHES) values.set(key, { layer: "user", source: path, value: false });
  return { ...broken, values };
}
