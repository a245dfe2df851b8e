const FILE_HEADERS = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/** Every file that an `apply_patch` text touches, once each and in order. A move names both ends. */
export function patchPaths(patchText: string): string[] {
  const paths = new Set<string>();
  let updating = false;
  for (const line of patchText.split("\n")) {
    // The agents accept an indented header, but within an update a leading space marks a line of context.
    const text: string = updating ? line : line.trimStart();
    const header = text.startsWith("***") && FILE_HEADERS.find((candidate) => text.startsWith(candidate));
    if (!header) continue;
    updating = header === "*** Update File:" || header === "*** Move to:";
    paths.add(text.slice(header.length).trim());
  }
  paths.delete("");
  return [...paths];
}
