#!/bin/sh
# Runs the Windows release under Wine 10, and what we write for PowerShell in PowerShell on Linux.
#   scripts/windows/test.sh [--release FOLDER] [smoke] [wine] [powershell]
# Without --release it builds one. Needs root on Linux x64 and, the first time, debootstrap and micromamba.
set -eu
cd "$(dirname "$0")/../.."
. scripts/toolchain.sh

fail() {
  echo "$0: $1" >&2
  exit 1
}

cache=${TIDEMARK_WINDOWS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tidemark-windows}
export WINE_ROOT="$cache/wine" POWERSHELL_ROOT="$cache/powershell" WINDOWS_BUN="$cache/bun-$(bun --version).exe"

# set_up FOLDER PROGRAM ARGUMENT... fills the folder, unless an earlier run finished that.
set_up() {
  folder=$1
  shift
  [ ! -e "$folder/.ready" ] || return 0
  command -v "$1" >/dev/null || fail "setting up $folder needs $1. Install it."
  rm -rf --one-file-system "$folder"
  "$@"
  touch "$folder/.ready"
}

release=
if [ "${1:-}" = --release ]; then
  [ -f "${2:-}/SHA256SUMS" ] || fail "--release needs the folder that ./compile.sh --release windows-x64 wrote."
  release=$(realpath "$2")
  shift 2
fi
[ $# -gt 0 ] || set -- smoke wine powershell
for part in "$@"; do
  case $part in smoke | wine | powershell) ;; *) fail "there is no part \"$part\". Use smoke, wine or powershell." ;; esac
done
[ "$(id -u)" = 0 ] || fail "Wine runs in a chroot, which needs root."

mkdir -p "$cache"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
# Debian 12's Wine 8 cannot start the binaries.
set_up "$WINE_ROOT" debootstrap --variant=minbase --include=wine,wine64 trixie "$WINE_ROOT"
set_up "$POWERSHELL_ROOT" micromamba create -y -q -p "$POWERSHELL_ROOT" -c conda-forge powershell
[ -f "$WINDOWS_BUN" ] || mv "$(bun scripts/windows/fetch-bun.ts "$scratch")" "$WINDOWS_BUN"
if [ -z "$release" ]; then
  release=$scratch/release
  ./compile.sh --release --out "$release" windows-x64
fi

# Mounts and processes end with these namespaces, however the tests end.
unshare --mount --net --pid --fork --kill-child --mount-proc \
  env -i PATH="$PATH" LANG=C.UTF-8 HOME="$scratch" TMPDIR="$scratch" RELEASE="$release" \
  WINE_ROOT="$WINE_ROOT" POWERSHELL_ROOT="$POWERSHELL_ROOT" WINDOWS_BUN="$WINDOWS_BUN" \
  scripts/windows/inside.sh "$@"
