/** Writes the patterns that the detector puts together from word lists as literals, which a build compiles ahead of time. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { detectCorrections } from "../../src/knowledge/memory/detect/index.ts";
import { assembled } from "../../src/knowledge/memory/detect/patterns.ts";

// One rule that goes all the way through builds every table.
detectCorrections("No, always use pnpm, not npm.");
const lines = [
  '// Written by "bun scripts/detector/literals.ts". Edit the word lists, not this file.',
  "export function literals(): RegExp[] {",
  "  return [",
  ...[...assembled()].sort().map((literal) => `    ${literal},`),
  "  ];",
  "}\n",
];
writeFileSync(join(import.meta.dir, "../../src/knowledge/memory/detect/literals.ts"), lines.join("\n"));
