import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { generatedPages } from "../../scripts/reference.ts";
import { filesUnder, ROOT } from "../support/sandbox.ts";

const read = (path) => readFileSync(path, "utf8");

test("the pages of commands and keys are as the code has them", async () => {
  for (const [path, text] of await generatedPages()) expect(read(path), 'Run "bun scripts/reference.ts".').toBe(text);
  expect(read(join(ROOT, "docs/configuration.md"))).toMatch(/`retention.days` +\| `30`/);
  expect(read(join(ROOT, "docs/commands.md"))).toContain("## memory approve");
});

test("every link in the manual leads to a file and a heading", () => {
  const pages = [join(ROOT, "README.md"), ...filesUnder(join(ROOT, "docs")).filter((path) => path.endsWith(".md"))];
  const anchors = (path) =>
    [...read(path).matchAll(/^#+ (.+)$/gm)].map((match) =>
      match[1]
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchors(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
