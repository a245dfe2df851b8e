#!/bin/sh
# The part of test.sh that runs in its namespaces. $TMPDIR has the same path in the chroot, and is on Z: for Wine.
set -eu
[ $$ = 1 ] || { echo "$0: run scripts/windows/test.sh instead." >&2 && exit 2; }
ip link set lo up
mount -t proc proc "$WINE_ROOT/proc"
mount -t tmpfs tmpfs "$WINE_ROOT/tmp"
mkdir -p "$WINE_ROOT$TMPDIR"
mount --bind "$TMPDIR" "$WINE_ROOT$TMPDIR"

# A script, since smoke.sh passes on no variable but PATH.
mkdir "$TMPDIR/bin"
cat >"$TMPDIR/bin/wine" <<SCRIPT
#!/bin/sh
exec "$(command -v chroot)" "$WINE_ROOT" env -C "\$PWD" -u TMPDIR PATH=/usr/bin LANG=C.UTF-8 \\
  WINEPREFIX="$TMPDIR/prefix" WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= wine "\$@"
SCRIPT
chmod +x "$TMPDIR/bin/wine"
PATH=$TMPDIR/bin:$PATH
export STAND_INS="$PWD/scripts/windows/stand-ins"

# Wine's services keep the output of the program that starts them open, so one that stays is started first.
cd "$TMPDIR"
wine wineboot --init >wine.log 2>&1 || { cat wine.log >&2 && exit 1; }
sleep infinity | wine cmd >>wine.log 2>&1 &
wine --version
cd - >/dev/null

smoke() {
  for option in "" --cli-only; do
    PATH=$STAND_INS:$PATH scripts/release/smoke.sh "$RELEASE" $option >"$TMPDIR/smoke.log" 2>&1 ||
      { cat "$TMPDIR/smoke.log" && return 1; }
    echo "smoke.sh $option: $(tail -n 1 "$TMPDIR/smoke.log")"
  done
}

# Bun for Windows runs these tests, so they see the paths and variables that an agent there would.
wine_cases() (
  drive=$TMPDIR/prefix/drive_c
  mkdir "$drive/release" "$drive/tests" &&
    tar -xf "$RELEASE"/tidemark-[0-9]*-windows-x64.tar.xz -C "$drive/release" --strip-components=1 &&
    cp "$WINDOWS_BUN" "$drive/tests/bun.exe" &&
    bun build --target=bun --outfile "$drive/tests/binaries.test.js" tests/windows/binaries.ts >/dev/null &&
    cd "$drive/tests" &&
    UNPACKED='C:\release' wine bun.exe test --timeout 300000 </dev/null >"$TMPDIR/cases.log" 2>&1
  status=$?
  cat "$TMPDIR/cases.log"
  return $status
)

failed=
for part in "$@"; do
  case $part in
    smoke) smoke ;;
    wine) wine_cases ;;
    powershell) bun test --timeout 300000 ./tests/windows/powershell.ts ;;
  esac || failed="$failed $part"
done
[ -z "$failed" ] || { echo "Failed:$failed" >&2 && exit 1; }
