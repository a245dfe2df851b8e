import { parse, patch } from "@decimalturn/toml-patch";
import { asObject, type Json } from "../../lib/json.ts";

const isComment = (line: string | undefined): boolean => line?.trimStart().startsWith("#") ?? false;

/**
 * Gives the file's guard number `index` these fields, or removes it with the comment right above it.
 * The patcher sees that table alone: given the whole file, it hands one guard's comments to the next.
 */
export function patchGuard(text: string, index: number, table: Json | undefined): string {
  const lines = text.split("\n");
  const headers = lines.flatMap((line, at) => (/^\s*\[\[?\s*"?guard"?\s*\]/.test(line) ? at : []));
  const header = headers[index];
  if (header === undefined) return patchTable(text, index, table);
  let end = headers[index + 1] ?? lines.length;
  while (isComment(lines[end - 1]) || lines[end - 1]?.trim() === "") end--;
  if (table) {
    const own = patchTable(`${lines.slice(header, end).join("\n")}\n`, 0, table);
    return lines.toSpliced(header, end - header, own.trimEnd()).join("\n");
  }
  let start = header;
  while (isComment(lines[start - 1])) start--;
  // A comment at the very top is about the file.
  if (start === 0) start = header;
  else if (lines[start - 1] === "" && lines[end] === "") end++;
  return lines.toSpliced(start, end - start).join("\n");
}

function patchTable(text: string, index: number, table: Json | undefined): string {
  const document: Json = parse(text);
  const tables = [document.guard].flat();
  const kept = Object.entries(asObject(tables[index])).filter(([key]) => table && key in table);
  if (table) tables[index] = { ...Object.fromEntries(kept), ...table };
  else tables.splice(index, 1);
  return patch(text, { ...document, guard: Array.isArray(document.guard) ? tables : tables[0] });
}
