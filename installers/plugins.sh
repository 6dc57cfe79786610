#!/bin/sh
# plugins.sh PROGRAM FOLDER: lays out the plugin marketplace, the Claude Desktop extension and the skill around a built `tomc`.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
program=$1
folder=$2

version=$("$program" --version | cut -d ' ' -f 2)
exe=
case $(uname) in
  Linux) platform=linux ;;
  Darwin) platform=darwin ;;
  *) platform=win32 exe=.exe ;;
esac
fill() {
  sed "s/@VERSION@/$version/; s/@PLATFORM@/$platform/; s/@EXE@/$exe/" "$1" >"$2"
}

plugin=$folder/tomc-plugins/plugins/tomc
mkdir -p "$plugin/server" "$folder/mcpb/server"
cp -R "$here/marketplace/." "$folder/tomc-plugins"
cp -R "$here/plugin/." "$plugin"
for manifest in .claude-plugin/plugin.json .codex-plugin/plugin.json; do
  fill "$here/plugin/$manifest" "$plugin/$manifest"
done
if [ "$platform" = win32 ]; then
  # Only Git Bash has a /bin/sh there. Claude Code and Codex block a prompt on exit code 2 alone, which a missing program does not give.
  sed "s#/bin/sh -c '[^']*' sh ##" "$here/plugin/hooks/hooks.json" >"$plugin/hooks/hooks.json"
fi
fill "$here/mcpb-manifest.json" "$folder/mcpb/manifest.json"
cp "$here/../icons/icon.png" "$folder/mcpb"
for root in "$plugin" "$folder/mcpb"; do
  cp "$program" "$root/server/tomc$exe"
  cp "$here/../LICENSE" "$root"
done
cp -R "$here/plugin/skills/tomc-memory" "$folder"
