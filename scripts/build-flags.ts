/** How a program is compiled: what `Bun.build` takes beside its entry and its output. */
export interface Flags {
  bytecode?: boolean;
  compile: Bun.CompileBuildOptions & {
    aot?: boolean;
    functionSource?: boolean;
    disallowCodeGenerationFromStrings?: "strict";
    trim?: boolean | { locales: string[]; remove: string[] };
  };
}

/** A hook runs in a stranger's repository, whose `.env` and `bunfig.toml` must mean nothing to it. */
const COMMON = { autoloadDotenv: false, autoloadBunfig: false };

/**
 * Parts of the runtime that neither program calls, about 15 MB in each. The compiler would keep them, since it cannot
 * see through lookups by name in libraries such as markdown-it. Calling one throws `ERR_FEATURE_REMOVED`.
 */
const UNUSED = [
  ...["interpreter", "bundler", "plugin", "test", "inspector", "profiler", "ffi", "native-addons", "native-code"],
  ...["sql", "redis", "s3", "secrets", "password", "shell", "terminal", "fs-router", "html-rewriter", "image"],
  ...["archive", "markdown", "toml", "json5", "jsonc", "xml", "semver", "color"],
];

/** Machine code, for this platform only. With no code from strings and one locale, a third less of the runtime is kept. */
export const NATIVE_FLAGS: Flags = {
  compile: {
    ...COMMON,
    aot: true,
    functionSource: false,
    disallowCodeGenerationFromStrings: "strict",
    trim: { locales: ["en"], remove: UNUSED },
  },
};

/** Bytecode, which can be built for any platform. Larger and slower to start. */
export const PORTABLE_FLAGS: Flags = { bytecode: true, compile: { ...COMMON, trim: true } };

/** For development: bytecode on the whole runtime, which builds in a fraction of the time. */
export const QUICK_FLAGS: Flags = { bytecode: true, compile: COMMON };

/** The same, with these parts of the runtime removed too, where the build removes any. */
export function without(flags: Flags, parts: string[]): Flags {
  const { trim } = flags.compile;
  if (typeof trim !== "object") return flags;
  return { ...flags, compile: { ...flags.compile, trim: { ...trim, remove: [...trim.remove, ...parts] } } };
}
