import { basename } from "node:path";
import { pathWithin } from "../../lib/files.ts";
import { expandBraces, globSegments, hasWildcard, matchesGlob, matchesName } from "../../lib/glob.ts";
import type { Arguments } from "../../shell/arguments.ts";
import type { Call } from "../../shell/call.ts";
import type { Write } from "../../shell/writes.ts";
import { matchesPrefix, readPrefix } from "./commands.ts";
import type { GuardDraft } from "./guard.ts";

export interface Match {
  kind: "command" | "path";
  /** The guard's prefix or glob. */
  pattern: string;
  /** The command or the path that it caught. */
  subject: string;
}

/** `roots` are the folders that relative globs start from. Past `deadline`, nothing more matches. */
export function matchGuard(guard: GuardDraft, call: Call, roots: string[], deadline = Infinity): Match | undefined {
  const inTime = (): boolean => Date.now() <= deadline;
  for (const pattern of call.commands.length > 0 ? guard.commands : []) {
    const prefix = readPrefix(pattern);
    const caught = call.commands.find(
      (command) =>
        inTime() &&
        catchesCommand(prefix, command) &&
        !guard.except.some((each) => catchesCommand(readPrefix(each), command)),
    );
    if (caught) return { kind: "command", pattern, subject: [caught.program, ...caught.args].join(" ") };
  }
  for (const pattern of guard.paths) {
    const catches = (glob: string, write: Write): boolean =>
      inTime() && roots.some((root) => catchesWrite(glob, write, root, call.userHome));
    const caught = call.writes.find(
      (write) => catches(pattern, write) && !guard.except.some((glob) => catches(glob, { ...write, removes: false })),
    );
    if (caught && inTime())
      return { kind: "path", pattern, subject: pathWithin(roots[0] ?? "", caught.path) || caught.path };
  }
  return undefined;
}

function catchesCommand(prefix: Arguments | undefined, command: Call["commands"][number]): boolean {
  // A guard on a bare `pytest` usually asks for `uv run pytest`, so it must not catch that too.
  if (!prefix || (command.viaRunner && prefix.operands.length + prefix.options.length === 0)) return false;
  return matchesPrefix(prefix, command.parsed);
}

function catchesWrite(glob: string, { path, removes }: Write, root: string, userHome: string): boolean {
  const within = (pattern: string, inner: string | undefined): boolean =>
    inner !== undefined && (matchesGlob(pattern, inner) || (removes && liesBelow(pattern, inner)));
  if (glob.startsWith("~/")) return within(glob.slice(1), pathWithin(userHome, path));
  const inner = pathWithin(root, path);
  // A leading slash means the repository's top, as in .gitignore, or the file system's.
  if (glob.startsWith("/")) return within(glob, inner) || within(glob, path.slice(1));
  if (inner !== undefined) return within(glob, inner);
  return !glob.includes("/") && matchesGlob(glob, basename(path));
}

/** Whether removing `path`, which may hold the shell's own wildcards, takes the guarded place with it. */
function liesBelow(pattern: string, path: string): boolean {
  const names = path === "" ? [] : path.split("/");
  return expandBraces(pattern).some((each) => {
    const segments = globSegments(each).slice(each.includes("/") ? 0 : 1);
    return names.every((name, index) => {
      const segment = segments[index];
      if (segment === undefined || hasWildcard(segment)) return false;
      return matchesName(name, segment) && (name.startsWith(".") || !segment.startsWith("."));
    });
  });
}
