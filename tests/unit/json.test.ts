import { expect, test } from "bun:test";
import fc from "fast-check";
import { isObject, parseObject } from "../../src/lib/json.ts";

const RUNS = { seed: 7, numRuns: 2000 };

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
