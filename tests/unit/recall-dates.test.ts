import { expect, test } from "bun:test";
import fc from "fast-check";
import { datesIn, parsePeriod } from "../../src/knowledge/recall/dates.ts";

const NOW = new Date(2026, 2, 18, 15);
const day = (time) => new Date(time).toLocaleDateString("sv");
const span = ({ start, end }) => `${day(start)} ${day(end - 1)}`;

test.each([
  ...["2025-05-27", "2025/5/27", "27.05.2025", "5/27/2025", "27 May 2025", "27 may, 2025", "27-MAY-2025"]
    .concat("May 27, 2025", "May 27,2025", "May 27th 2025", "27th of May 2025", "27May 2025")
    .map((text) => [text, "2025-05-27 2025-05-27"]),
  ["Sept. 3", "2025-09-03 2025-09-03"],
  ["May 2025", "2025-05-01 2025-05-31"],
  ["2025-05", "2025-05-01 2025-05-31"],
  ["February", "2026-02-01 2026-02-28"],
  ["first week of May 2025", "2025-05-01 2025-05-08"],
  ["summer of 2024", "2024-06-01 2024-08-31"],
  ["2024", "2024-01-01 2024-12-31"],
  ["Yesterday", "2026-03-17 2026-03-17"],
  ["last week", "2026-03-09 2026-03-15"],
  ["two months ago", "2026-01-01 2026-01-31"],
  ["monday", "2026-03-16 2026-03-16"],
  ["7d", "2026-03-11 2026-03-11"],
  ["2026-03-02 14:05", "2026-03-02 2026-03-02"],
])("%s is %s", (text, expected) => {
  expect(span(parsePeriod("since", text, NOW))).toBe(expected);
});

test.each(["it may fail", "port 2048", "logs/2025-05-27.txt", "in marketing", "version 1.2.3", "ask April"])(
  "%s names no date",
  (text) => expect(datesIn(text, NOW)).toEqual({ rest: text, dates: [] }),
);

test("any day is found in a question, in each spelling", () => {
  const dates = fc.date({ min: new Date(1995, 0), max: new Date(2060, 0), noInvalidDate: true });
  fc.assert(
    fc.property(dates, fc.constantFrom("en-US", "en-GB"), fc.constantFrom("long", "medium"), (date, locale, style) => {
      const { rest, dates } = datesIn(`What broke on ${date.toLocaleDateString(locale, { dateStyle: style })}?`, NOW);
      expect(dates.flatMap(({ periods }) => periods.map(span))).toEqual([`${day(date)} ${day(date)}`]);
      expect(rest).toBe("What broke on ?");
    }),
    { seed: 3, numRuns: 100 },
  );
});
