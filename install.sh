#!/bin/sh
# Installs or upgrades tidemark from a release, under your home, and wires the agents that it finds.
set -eu

usage() {
  cat <<'EOF'
usage: sh install.sh SOURCE [--cli-only] [--sha256 SUM] [OPTION...]

  SOURCE        a release's URL or folder, or the URL or path of one archive in it
  --cli-only    take the CLI alone from the release: one binary, slower hooks
  --sha256 SUM  the archive's checksum, in place of the SHA256SUMS file beside it
  OPTION        after SOURCE, passed on to "tidemark install-hooks": --cli NAME, --statusline, --dry-run, ...

The binaries go to $TIDEMARK_HOME/bin, by default ~/.tidemark/bin.
EOF
}

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

platform() {
  case $(uname -s) in
    Linux) os=linux ;;
    Darwin) os=darwin ;;
    MINGW* | MSYS* | CYGWIN*) os=windows ;;
    *) os=$(uname -s) ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) echo "$os-x64" ;;
    aarch64 | arm64) echo "$os-arm64" ;;
    *) echo "$os-$(uname -m)" ;;
  esac
}

# fetch FROM TO
fetch() {
  case $1 in
    http://* | https://* | file://*)
      if has curl; then
        curl --fail --silent --show-error --location --connect-timeout 30 --output "$2" "$1"
      elif has wget; then
        wget -q -T 30 -O "$2" "$1"
      else
        fail "a download needs curl or wget. Install one, or pass a local archive."
      fi
      ;;
    *) [ -f "$1" ] && cat <"$1" >"$2" ;;
  esac
}

checksum() {
  if has sha256sum; then
    sha256sum <"$1"
  elif has shasum; then
    shasum -a 256 <"$1"
  else
    fail "checking the archive needs sha256sum or shasum. Install one."
  fi
}

# Sets $folder, $archive and $expected. $archive is a pattern until SHA256SUMS has named the file.
choose_archive() {
  case $source in
    *.tar.xz)
      case $source in */*) folder=${source%/*} ;; *) folder=. ;; esac
      archive=${source##*/}
      [ -z "$expected" ] || return 0
      ;;
    *)
      folder=${source%/}
      archive="$product-[0-9]*-$(platform).tar.xz"
      ;;
  esac
  fetch "$folder/SHA256SUMS" "$work/SHA256SUMS" ||
    fail "$folder/SHA256SUMS: cannot be read. Check the address, or name an archive and pass --sha256 SUM."
  tr -d '\r*' <"$work/SHA256SUMS" >"$work/sums"
  while read -r sum name || [ -n "$name" ]; do
    # shellcheck disable=SC2254
    case $name in
      */*) ;;
      $archive)
        archive=$name
        expected=${expected:-$sum}
        return 0
        ;;
    esac
  done <"$work/sums"
  fail "$folder/SHA256SUMS: lists no $archive. If the release has none for $(platform), install through npm."
}

# Sets $cli.
unpack() {
  mkdir "$work/unpacked"
  (cd "$work/unpacked" && tar -xJf ../archive) ||
    fail "$archive: cannot be unpacked. Check that xz is installed, and the free space."
  # Linux starts a file that was copied in one sweep about a millisecond sooner than one that tar wrote.
  # With -a, links stay links.
  cp -a "$work"/unpacked/*/bin "$work/bin" || fail "$archive: cannot copy its bin folder. Check the free space."
  cli=$work/bin/tidemark
  "$cli" --version >/dev/null 2>&1 && return 0
  case $archive in
    *-"$(platform)".tar.xz)
      if [ "$(uname -s)" = Linux ] && ! ls /lib*/ld-linux* >/dev/null 2>&1; then
        fail "$archive: needs glibc, which this system lacks. Install through npm."
      fi
      ;;
  esac
  fail "$archive: does not run on this machine ($(platform)). Take the archive for it, or install through npm."
}

main() {
  source='' expected='' product=tidemark
  # Takes this script's own arguments out of "$@", and leaves the rest.
  left=$#
  while [ "$left" -gt 0 ]; do
    word=$1
    shift
    left=$((left - 1))
    case $word in
      -h | --help) usage && exit 0 ;;
      --cli-only) product=tidemark-cli ;;
      --sha256=*) expected=${word#*=} ;;
      --sha256)
        [ "$left" -gt 0 ] || fail "--sha256 needs a checksum."
        expected=$1
        shift
        left=$((left - 1))
        ;;
      -*)
        [ -n "$source" ] || fail "$word: name the release or the archive first. See --help."
        set -- "$@" "$word"
        ;;
      *) if [ -z "$source" ]; then source=$word; else set -- "$@" "$word"; fi ;;
    esac
  done
  [ -n "$source" ] || { usage >&2 && exit 2; }
  case $source in *://*) ;; *) [ -e "$source" ] || fail "$source: no such file or folder. Check the path." ;; esac

  # On Windows the agents and tidemark go by USERPROFILE, even where the shell has a HOME of its own.
  case $(platform) in windows-*) user_home=${USERPROFILE:-$HOME} ;; *) user_home=${HOME:-} ;; esac
  home=${TIDEMARK_HOME:-$user_home/.tidemark}
  case $home in /* | ?:*) ;; *) home=$PWD/$home ;; esac
  # Not under /tmp, where programs may be forbidden to run, and from where they could not be linked into place.
  (umask 077 && mkdir -p "$home") || fail "$home: cannot be created. Set TIDEMARK_HOME to a folder of yours."
  work=$(mktemp -d "$home/.install-XXXXXX") || fail "$home: cannot be written. Check its permissions."
  trap 'rm -rf "$work"; rmdir "$home" 2>/dev/null || true' EXIT
  trap 'exit 1' HUP INT TERM

  choose_archive
  fetch "$folder/$archive" "$work/archive" || fail "$folder/$archive: cannot be read. Check the address."
  actual=$(checksum "$work/archive")
  actual=${actual%% *}
  [ "$actual" = "$(printf %s "$expected" | tr A-F a-f)" ] ||
    fail "$archive: its checksum is $actual, not $expected. Nothing was installed; download it again."
  unpack
  "$cli" install-hooks "$@"
}

# Nothing runs until here, so a download of this script that is cut short does nothing.
main "$@"
