import { isAbsolute, resolve } from "node:path";
import type { ToolCall } from "../../model/tool.ts";

const FILE_HEADERS = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/**
 * An `apply_patch` text: every file that it touches, once each and in order. A move names both ends.
 * `folder` is what its paths are relative to, where that is not the session's folder.
 */
export function patchCall(patchText: string, folder?: string): ToolCall {
  const files: { path: string; text: string; replaces?: string }[] = [];
  let updating = false;
  for (const line of patchText.split("\n")) {
    // The agents accept an indented header, but within an update a leading space marks a line of context.
    const text: string = updating ? line : line.trimStart();
    const header = text.startsWith("***") && FILE_HEADERS.find((candidate) => text.startsWith(candidate));
    const file = files.at(-1);
    if (header) {
      updating = header === "*** Update File:" || header === "*** Move to:";
      const path = text.slice(header.length).trim();
      const replaces = updating ? "" : undefined;
      if (path) files.push({ path: folder && isAbsolute(folder) ? resolve(folder, path) : path, text: "", replaces });
    } else if (file && text[0] === "+") file.text += `${text.slice(1)}\n`;
    else if (file && updating && text[0] === "-") file.replaces += `${text.slice(1)}\n`;
  }
  const paths = [...new Set(files.map(({ path }) => path))];
  return { kind: "write", paths, edits: files.filter(({ text }) => text !== "") };
}
