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

plugin=$folder/tomc-plugins/plugins/tomc
mkdir -p "$plugin/server" "$folder/mcpb/server"
for marketplace in .claude-plugin .agents/plugins; do
  mkdir -p "$folder/tomc-plugins/$marketplace"
  sed 's#installers/plugin#plugins/tomc#' "$here/../$marketplace/marketplace.json" >"$folder/tomc-plugins/$marketplace/marketplace.json"
done
# The repository's plugin runs the `tomc` on the PATH. This one brings its own.
cp -R "$here/plugin/." "$plugin"
cp -R "$here/plugin-with-program/." "$plugin"
if [ "$platform" = win32 ]; then
  # The shell may be Git Bash, PowerShell or cmd. With `args` Claude Code uses none, and Codex takes `commandWindows`.
  # shellcheck disable=SC2016 # the assistant expands the variable
  path='${CLAUDE_PLUGIN_ROOT}/server/tomc.exe'
  handler='"command": "'$path'", "args": ["hook"], "commandWindows": "cmd /d /c call \\"'$path'\\" hook"'
  sed "s#\"command\": \"/bin/sh.* hook\"#$handler#" "$here/plugin-with-program/hooks/hooks.json" >"$plugin/hooks/hooks.json"
fi
sed "s/@VERSION@/$version/; s/@PLATFORM@/$platform/; s/@EXE@/$exe/" "$here/mcpb-manifest.json" >"$folder/mcpb/manifest.json"
cp "$here/../icons/icon.png" "$folder/mcpb"
for root in "$plugin" "$folder/mcpb"; do
  cp "$program" "$root/server/tomc$exe"
  cp "$here/../LICENSE" "$root"
done
cp -R "$here/plugin/skills/tomc-memory" "$folder"
