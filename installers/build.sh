#!/bin/sh
# Builds every package for this system into target/packages, each with a SHA-256 file.
set -eu
cd "$(dirname "$0")/.."
out=$PWD/target/packages
stage=$PWD/target/stage

exe=
case $(uname) in
  Linux) bundles=deb,rpm ;;
  Darwin) bundles=dmg ;;
  *) bundles=nsis exe=.exe ;;
esac
host=$(rustc --print host-tuple)
tomc=target/release/tomc$exe

installers/prerequisites.sh packages
npm --prefix ui ci --no-audit --no-fund
npm --prefix ui run build
npm --prefix installers ci --no-audit --no-fund
cargo build --locked --release --target-dir target --package tomc --package tomc-desktop
name=$("$tomc" --version | cut -d ' ' -f 2)-$host

rm -rf "$out" "$stage" target/release/bundle
mkdir -p "$out" "$stage/tomc-$name" target/sidecar
cp "$tomc" "target/sidecar/tomc-$host$exe"
CARGO_TARGET_DIR=$PWD/target installers/node_modules/.bin/tauri bundle --config installers/tauri.bundle.json --bundles "$bundles"
for package in target/release/bundle/*/*.deb target/release/bundle/*/*.rpm target/release/bundle/dmg/*.dmg target/release/bundle/nsis/*.exe; do
  [ ! -f "$package" ] || cp "$package" "$out/tomc-memory-$name.${package##*.}"
done

cp "$tomc" LICENSE "$stage/tomc-$name"
[ -n "$exe" ] || cp installers/install.sh "$stage/tomc-$name"
tar -C "$stage" -czf "$out/tomc-$name.tar.gz" "tomc-$name"

installers/plugins.sh "$tomc" "$stage"
installers/node_modules/.bin/mcpb validate "$stage/mcpb/manifest.json"
installers/node_modules/.bin/mcpb pack "$stage/mcpb" "$out/tomc-$name.mcpb" >/dev/null
(cd "$stage" && zip -qr "$out/tomc-plugins-$name.zip" tomc-plugins && zip -qr "$out/tomc-skill.zip" tomc-memory)

cd "$out"
for package in *; do
  openssl dgst -sha256 -r "$package" >"$package.sha256"
done
ls -l "$out"
