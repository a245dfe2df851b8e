import { isatty } from "node:tty";
import { writeFully } from "../../lib/streams.ts";
import { stripColour } from "../../lib/text.ts";

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

export function isTerminal(fd: 0 | 1 | 2): boolean {
  return isatty(fd);
}

/** Colour only on a terminal, and never with NO_COLOR. */
export function paint(style: keyof typeof CODES, text: string, fd: 1 | 2 = 1): string {
  const { NO_COLOR, TERM } = process.env;
  return NO_COLOR || TERM === "dumb" || !isTerminal(fd) ? text : `\u001b[${CODES[style]}m${text}\u001b[0m`;
}

export function print(...lines: string[]): void {
  writeFully(1, `${lines.join("\n")}\n`, Infinity);
}

export function warn(message: string): void {
  writeFully(2, `${paint("yellow", "warning:", 2)} ${message}\n`, Infinity);
}

/** Prints `data` as JSON when asked to, and otherwise the lines for a person. */
export function report(json: boolean | undefined, data: unknown, lines: () => string[]): void {
  print(...(json ? [JSON.stringify(data, null, 2)] : lines()));
}

/** Pads the cells of each row into columns. */
export function table(rows: string[][], indent = ""): string[] {
  const widthOf = (cell: string | undefined): number => stripColour(cell ?? "").length;
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, widthOf(row[column])), 0),
  );
  return rows.map((row) =>
    (indent + row.map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell))).join("  ")).trimEnd(),
  );
}
