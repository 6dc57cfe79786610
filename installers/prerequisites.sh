#!/bin/sh
# Installs the Debian or Ubuntu packages that are missing for a purpose: server, desktop, test, screenshots, clients, media, wine, packages or lint.
set -eu

packages="build-essential"
tools="cargo"
if [ "$1" = clients ]; then
  packages="$packages iproute2 util-linux bsdutils"
  tools="$tools npm"
elif [ "$1" = media ]; then
  packages="$packages ffmpeg espeak-ng pocketsphinx-testdata gcin-voice fonts-noto-color-emoji"
elif [ "$1" = lint ]; then
  packages="git python3-venv shellcheck"
elif [ "$1" = wine ]; then
  packages="$packages wine wine64 gcc-mingw-w64-x86-64-win32 git"
elif [ "$1" != server ]; then
  packages="$packages pkg-config libwebkit2gtk-4.1-dev libayatana-appindicator3-dev librsvg2-dev libdbus-1-dev"
  tools="$tools npm"
fi
if [ "$1" = test ] || [ "$1" = screenshots ]; then
  packages="$packages webkit2gtk-driver xvfb dbus openbox xfce4-panel xdotool xclip procps git bsdutils libglib2.0-bin gnome-keyring"
  packages="$packages curl strace tesseract-ocr imagemagick fonts-dejavu-core gsfonts"
fi
if [ "$1" = screenshots ]; then
  packages="$packages fonts-inter fonts-noto-cjk librsvg2-bin optipng"
elif [ "$1" = packages ]; then
  packages="$packages zip openssl curl python3-venv"
fi

for tool in $tools; do
  command -v "$tool" >/dev/null || { echo "$tool was not found. The README says which Rust and Node to install." >&2; exit 1; }
done

if ! command -v apt-get >/dev/null; then
  [ "$(uname)" != Linux ] || echo "This is not Debian or Ubuntu, so nothing is installed. The build needs the likes of: $packages"
  exit 0
fi

missing=""
for package in $packages; do
  dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null | grep -q '^installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=""
[ "$(id -u)" -eq 0 ] || sudo="sudo"
echo "Installing with ${sudo:+sudo }apt-get:$missing"
$sudo apt-get update -qq
# shellcheck disable=SC2086 # one argument for each package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing
