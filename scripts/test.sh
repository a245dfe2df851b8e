#!/bin/sh
# Builds, then runs the tests that are named, or all of them.
set -eu
cd "$(dirname "$0")/.."
. scripts/toolchain.sh

# The tests have no network, so the package is installed once beforehand, which leaves all it needs in npm's cache.
fill_npm_cache() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  tarball=$(npm pack --silent --pack-destination "$scratch")
  npm install --global --silent --ignore-scripts --prefer-offline --prefix "$scratch" "$scratch/$tarball"
)

# Bun runs the files whose path contains an argument.
runs_npm_tests() {
  for word in "$@"; do
    case tests/release/npm.test.ts in *"${word#./}"*) return 0 ;; esac
  done
  case "$*" in *tests/* | *.test*) return 1 ;; esac
}

install_locked tests/e2e/agents
./compile.sh --quiet
if runs_npm_tests "$@"; then
  fill_npm_cache || echo "$0: npm's cache was not filled; the npm tests may fail" >&2
fi
run() {
  tests/e2e/harness/isolated.sh bun test --timeout 60000 "$@"
}

if [ $# -gt 0 ]; then
  run "$@"
  exit
fi

# The whole suite takes a worker for each core, and starts the files that tests/timings.json lists as slowest first.
set -- --parallel --timings=tests/timings.json
status=0
run "$@" --path-ignore-patterns='tests/{e2e,browser}/**' || status=$?
# Other people's programs, driven through their screens, now and then lose a keystroke. So these get two more tries.
run "$@" --retry=2 tests/e2e/ tests/browser/ || status=$?
exit $status
