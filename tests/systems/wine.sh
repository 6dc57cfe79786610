#!/bin/sh
# wine.sh [ARGUMENT...]: builds tomc.exe and the suite for Windows, and runs the suite under Wine.
# The arguments go to the suite, so a name among them chooses tests.
set -eu
cd "$(dirname "$0")/../.."
target=x86_64-pc-windows-gnu
built=$(realpath -m "${CARGO_TARGET_DIR:-target}/$target/debug")

# A missing tool is an error, unless IF_POSSIBLE is set.
give_up() {
  echo "SKIPPED: nothing was run under Wine. $1"
  [ -n "${IF_POSSIBLE:-}" ] && exit 0 || exit 1
}

[ "$(uname -sm)" = "Linux x86_64" ] || give_up "It needs Linux on x86-64."
installers/prerequisites.sh wine || true
for tool in wine wineserver x86_64-w64-mingw32-gcc git; do
  command -v "$tool" >/dev/null || give_up "$tool was not found."
done
sysroot=$(tests/systems/sysroot.sh "$target" build)
[ -n "$sysroot" ] || give_up "Run \`rustup target add $target\`."

work=$(mktemp -d)
# Wine gets a home and a prefix of its own, and nothing of the user's environment.
with_wine() {
  env -i HOME="$work" WINEPREFIX="$work/prefix" PATH="$PATH" LANG=C.UTF-8 WINEDEBUG=-all \
    WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=" WINEPATH="Z:$work/git" "$@"
}
trap 'with_wine wineserver --kill || true; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

cargo build --locked --workspace --bin tomc --test suite --example host-git --target "$target" \
  --config "target.$target.rustflags=['--sysroot', '$sysroot']" \
  --message-format json-render-diagnostics >"$work/built.json"
suite=$(grep -o '[^"]*/suite-[0-9a-f]*\.exe' "$work/built.json" | head -n 1)

mkdir "$work/prefix" "$work/git" "$work/homes"
cp "$built/examples/host-git.exe" "$work/git/git.exe"
with_wine wine wineboot --init >/dev/null 2>&1
# With this driver, a console window opens though there is no display.
with_wine wine reg add 'HKCU\Software\Wine\Drivers' /v Graphics /d null /f >/dev/null 2>&1
# The throwaway homes must be on drive Z:, where this computer's Git spells paths as Wine does.
with_wine wine reg add 'HKCU\Environment' /v TMP /d "Z:$work/homes" /f >/dev/null 2>&1
# Wine reads those settings when it starts.
with_wine wineserver --wait
with_wine wineserver --persistent
# Rust's standard library needs this function, which Wine has only from version 9.
random=$work/prefix/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -e "$random" ]; then
  printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/random.def"
  x86_64-w64-mingw32-gcc -shared -o "$random" "$work/random.def"
fi

while read -r test; do
  case $test in
    '' | '#'*) ;;
    *) set -- "$@" --skip "$test" ;;
  esac
done <tests/systems/wine-failures.txt

# The output goes to a file, since Wine's services would hold a pipe open.
echo "Running the suite under Wine. Its output follows when it has ended."
status=0
with_wine wine "$suite" "$@" </dev/null >"$work/log" 2>&1 || status=$?
cat "$work/log"
[ "$status" != 0 ] || exit 0

# Now and then Wine fails to start a process, with error 1359. Only then do the tests get a second try.
failed=$(sed -n 's/^test \([a-z_0-9:]*\) \.\.\. FAILED.*/\1/p' "$work/log")
[ -n "$failed" ] && grep -q 'code: 1359' "$work/log" || exit 1
echo "Wine failed to start a process, so the tests that failed are run again."
# shellcheck disable=SC2086 # Each name is one argument.
with_wine wine "$suite" --exact $failed </dev/null
