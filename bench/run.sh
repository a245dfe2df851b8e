#!/bin/sh
# npm run bench [-- --only wait,peers,hot,start,rare,folding,recall,agent,mine,scale] [--host NAME] [--rounds N] [--bin DIR] [--keep]
set -eu
cd "$(dirname "$0")/.."
. scripts/toolchain.sh

# The peers stay out of the checkout, and run with a home of their own and no network.
peers="${TMPDIR:-/tmp}/tidemark-bench-peers-$(id -u)"
if [ ! -f "$peers/ready" ]; then
  mkdir -p "$peers"
  npm install --prefix "$peers" --ignore-scripts context-mode@1.0.169 get-shit-done-cc@1.42.3 >&2
  # Without a compiled SQLite in its own folder, context-mode tries to install one on every call.
  npm rebuild --prefix "$peers" better-sqlite3 >&2
  mkdir -p "$peers/node_modules/context-mode/node_modules"
  ln -sfn ../../better-sqlite3 "$peers/node_modules/context-mode/node_modules/better-sqlite3"
  touch "$peers/ready"
fi

case "$*" in *agent*) install_locked tests/e2e/agents ;; esac
exec tests/e2e/harness/isolated.sh bun bench/main.ts --peers "$peers" "$@"
