/** A hook runs in a stranger's repository, whose `.env` and `bunfig.toml` must mean nothing to it. */
const COMMON = ["--compile", "--minify", "--no-compile-autoload-dotenv", "--no-compile-autoload-bunfig"];

/** Machine code, for this platform only. With no code from strings and one locale, a third less of the runtime is kept. */
export const NATIVE_FLAGS = [
  ...COMMON,
  "--aot",
  "--trim",
  "--trim-locales=en",
  "--disallow-code-generation-from-strings=strict",
  "--no-compile-function-source",
];

/** Bytecode, which can be built for any platform. Larger and slower to start. */
export const PORTABLE_FLAGS = [...COMMON, "--bytecode", "--trim"];

/** For development: bytecode on the whole runtime, which builds in a fraction of the time. */
export const QUICK_FLAGS = [...COMMON, "--bytecode"];
