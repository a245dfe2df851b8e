import { expect, test } from "bun:test";
import fc from "fast-check";
import { parse } from "smol-toml";
import { isObject, parseObject } from "../../src/lib/json.ts";
import { plainSettings } from "../../src/workspace/config/plain.ts";

const RUNS = { seed: 7, numRuns: 2000 };

test("what the plain config reader accepts, the TOML parser reads alike", () => {
  const name = fc.constantFrom("a", "b", "c1", "a_b", "a.b", "A", '"a"', "constructor");
  const value = fc.oneof(
    fc.constantFrom("true", "false", "0", "14", "0.5", "0.50", '""', '"a = #b"', '" [x] "'),
    fc.constantFrom("True", "01", "1_0", "1.", "-1", "1e3", "9007199254740993", "'a'", '"\\n"', '"a"b"', "[1]", ""),
  );
  const gap = fc.constantFrom("", " ", "  ");
  const line = fc.oneof(
    fc.tuple(gap, name, gap, gap, value, gap).map(([a, key, b, c, text, d]) => `${a}${key}${b}=${c}${text}${d}`),
    name.map((section) => `[${section}]`),
    fc.constantFrom("", " ", "# a = 1", "#[b]", "# \u0001", "a = 1 # why"),
  );
  let accepted = 0;
  fc.assert(
    fc.property(fc.array(line, { maxLength: 5 }), (lines) => {
      const settings = plainSettings(lines.join("\n"));
      if (!settings) return;
      accepted += settings.length;
      const dotted = Object.entries(parse(lines.join("\n"))).flatMap(([key, held]) =>
        isObject(held) ? Object.entries(held).map(([inner, each]) => [`${key}.${inner}`, each]) : [[key, held]],
      );
      expect(settings).toEqual(dotted);
    }),
    RUNS,
  );
  expect(accepted).toBeGreaterThan(50);
});

test("parseObject agrees with JSON.parse, on whole, cut and joined texts", () => {
  const reference = (text) => {
    try {
      return [JSON.parse(text)].find(isObject);
    } catch {
      return undefined;
    }
  };
  const object = fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: "binary" }));
  const whole = fc.tuple(object, fc.nat(2)).map(([value, indent]) => JSON.stringify(value, null, indent));
  const cut = fc.tuple(whole, fc.nat(40)).map(([text, length]) => text.slice(0, length));
  const piece = fc.oneof(whole, cut, fc.constantFrom("", "\n", "\r\n", " ", "\t", "\ufeff", "x", "1", "\0"));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 3 }), (pieces) => {
      const bytes = Buffer.from(pieces.join(""));
      expect(parseObject(pieces.join(""))).toEqual(reference(pieces.join("")));
      expect(parseObject(bytes)).toEqual(reference(new TextDecoder().decode(bytes)));
    }),
    RUNS,
  );
});
