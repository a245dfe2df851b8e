/** Choices that exclude each other although neither rule says "not": axios and fetch, tabs and spaces. */
import { lazy } from "./detect/patterns.ts";
import { readStance, type Stance } from "./stance.ts";

/** The rivals, and after the colon the words that only name what is being chosen. */
const CONTESTS = [
  "npm, pnpm, yarn, bun: package manager install dependency script node javascript typescript",
  "pip, uv, poetry, pipenv, conda, pdm: package manager management install dependency environment python",
  "tabs, spaces: indent indented width wide character hard two four 2 4 8",
  "single, double: quote string literal",
  "jest, vitest, mocha, ava, bun test: test unit runner framework",
  "pytest, unittest: test unit runner framework python",
  "playwright, cypress, selenium, puppeteer: test e2e end browser",
  "axios, fetch, ky, superagent: http request api call client network native built library",
  "requests, httpx, aiohttp, urllib: http api call client library python",
  "tailwind, tailwindcss, css modules, styled components, emotion, sass, scss, plain css, vanilla css, inline styles: style css class utility component ui",
  "redux, zustand, mobx, jotai, recoil: state management global store toolkit",
  "prisma, drizzle, typeorm, sequelize, knex, raw sql: orm database db query access",
  "zod, yup, joi, valibot: validation validate schema input",
  "moment, dayjs, date fns, luxon: date time handle library",
  "eslint, biome, oxlint: lint",
  "prettier, biome, dprint: format",
  "black, ruff, yapf: format python",
  "flake8, ruff, pylint: lint python",
  "mypy, pyright: type check checker python",
  "webpack, vite, parcel: bundle bundler build",
  "maven, gradle: build java",
  "docker, podman: container",
  "postgres, postgresql, mysql, sqlite, mongodb: database db",
  "pandas, polars: dataframe data frame",
  "matplotlib, plotly: plot chart figure",
  "pathlib, os.path: path handle",
  "camelcase, snake_case, kebab, pascalcase: name case convention",
  "rebase, merge: git pull update commit",
  "named, default: export",
  "absolute, relative: import path",
  "interfaces, type aliases: type object define",
  "arrow, function declarations: function",
  "functional, class: component react",
  "british, american: spelling english",
  "english, german, french, spanish, portuguese, italian, russian, chinese, japanese, korean: language",
];

/** Other spellings of one choice. */
const SAME_CHOICE = new Map([
  ["tailwindcss", "tailwind"],
  ["postgresql", "postgres"],
  ["scss", "sass"],
  ["vanilla css", "plain css"],
]);

/** "…, it is faster" is a reason, and does not narrow the choice. */
const REASON = /[,;:—(] ?(?:it|they|that|which|as|so)\b.*/is;

interface Contest {
  id: number;
  rivals: { name: string; terms: string[] }[];
  topic: Set<string>;
}

const contestsByTerm = lazy(() => {
  const byTerm = new Map<string, Contest[]>();
  for (const [id, line] of CONTESTS.entries()) {
    const [names = "", topic = ""] = line.split(": ");
    const rivals = names
      .split(", ")
      .map((name) => ({ name: SAME_CHOICE.get(name) ?? name, terms: [...readStance(name).wanted] }));
    const contest = { id, rivals, topic: readStance(topic).wanted };
    for (const term of new Set(rivals.flatMap(({ terms }) => terms[0] ?? [])))
      byTerm.set(term, [...(byTerm.get(term) ?? []), contest]);
  }
  return byTerm;
});

/** The contests that a rule may take a side in. */
export function contestsOf({ wanted, avoided }: Stance): Contest[] {
  return [...new Set([...wanted, ...avoided].flatMap((term) => contestsByTerm().get(term) ?? []))];
}

interface Side {
  chosen: string[];
  refused: string[];
  /** What else the rule names, sorted: "publish" in "publish with npm publish". */
  occasion: string;
}

function sideIn({ rivals, topic }: Contest, { text }: Stance, isLight: (term: string) => boolean): Side {
  const { wanted, avoided } = readStance(text.replace(REASON, ""));
  const named = rivals.filter(({ terms }) => terms.every((term) => wanted.has(term) || avoided.has(term)));
  const isRefused = ({ terms }: { terms: string[] }): boolean => terms.some((term) => avoided.has(term));
  const namesChoice = (term: string): boolean => topic.has(term) || named.some(({ terms }) => terms.includes(term));
  return {
    chosen: named.filter((rival) => !isRefused(rival)).map(({ name }) => name),
    refused: named.filter(isRefused).map(({ name }) => name),
    occasion: [...wanted, ...avoided]
      .filter((term) => !namesChoice(term) && !isLight(term))
      .sort()
      .join(),
  };
}

/** Whether they choose differently for the same occasion. A choice for a narrower one is an exception, and both hold. */
export function chooseRivals(a: Stance, b: Stance, isLight: (term: string) => boolean): boolean {
  const theirs = contestsOf(b);
  return contestsOf(a).some((contest) => {
    if (!theirs.includes(contest)) return false;
    const [one, other] = [sideIn(contest, a, isLight), sideIn(contest, b, isLight)];
    const meet = (some: string[], others: string[]): boolean => some.some((name) => others.includes(name));
    const differ = one.chosen.length > 0 && other.chosen.length > 0 && !meet(one.chosen, other.chosen);
    return (
      one.occasion === other.occasion && (differ || meet(one.chosen, other.refused) || meet(other.chosen, one.refused))
    );
  });
}
