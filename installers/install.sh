#!/bin/sh
# Installs or upgrades `tomc` on Linux or macOS, without root. `tomc upgrade` runs this script too.
set -eu

usage="Usage: install.sh [--no-setup] [--no-modify-path] [FOLDER]

Installs tomc into FOLDER, or else ~/.local/bin, and goes on to \`tomc setup\`.
Set TOMC_RELEASE_URL to fetch the release from a mirror."

# The copy that is published with a release has that release's address here.
published_url=''
# This file beside the program remembers where the program came from, for `tomc upgrade`.
receipt=.tomc-release-url

# `tomc upgrade` tells failures apart by these exit codes, which install.ps1 has too.
bad_usage=2
download_failed=3
wrong_hash=4
unsupported_system=5

fail() {
  printf 'error: %s Nothing was changed.\n' "$2" >&2
  exit "$1"
}

has() {
  command -v "$1" >/dev/null 2>&1
}

# Prints the Rust target by which this system's package is named.
this_target() {
  case $(uname -s)-$(uname -m) in
    Linux-x86_64) echo x86_64-unknown-linux-gnu ;;
    Linux-aarch64 | Linux-arm64) echo aarch64-unknown-linux-gnu ;;
    Darwin-*)
      # A shell that runs under Rosetta reports an Intel processor.
      if [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then
        echo aarch64-apple-darwin
      else
        echo x86_64-apple-darwin
      fi
      ;;
    *) fail $unsupported_system "There is no package for $(uname -sm). On Windows, use install.ps1." ;;
  esac
}

# Fetches one file of the release into the work folder.
download() {
  if has curl; then
    case $release_url in
      https://*) redirects='=https' ;;
      *) redirects='=http,https' ;;
    esac
    curl --fail --silent --show-error --location --proto-redir "$redirects" --retry 2 \
      --connect-timeout 30 --speed-limit 1 --speed-time 60 --output "$work/$1" --url "$release_url/$1"
  elif has wget; then
    wget -q -T 60 -O "$work/$1" -- "$release_url/$1"
  else
    fail $download_failed "Neither curl nor wget is installed."
  fi || fail $download_failed "$release_url/$1 could not be downloaded."
}

sha256_of() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

# Succeeds if the program that this script installed earlier is at least as new as version $1.
is_up_to_date() {
  [ -f "$folder/$receipt" ] || return 1
  installed=$("$folder/tomc" --version 2>/dev/null) || return 1
  installed=${installed#tomc }
  newest=$(printf '%s\n' "$1" "$installed" | sort -t . -k 1,1n -k 2,2n -k 3,3n | tail -n 1)
  [ "$newest" = "$installed" ]
}

# Copies a program into the folder. The rename replaces the old one even while assistants run it.
place() {
  mkdir -p "$folder"
  staged=$(mktemp "$folder/.tomc.XXXXXX")
  cp "$1" "$staged"
  chmod 755 "$staged"
  version=$("$staged" --version) || fail $unsupported_system "The new program does not run on this system."
  mv -f "$staged" "$folder/tomc"
  printf 'Installed %s in %s.\n' "$version" "$folder"
}

remember_release_url() {
  [ -n "$release_url" ] || return 0
  # A mirror's address may hold a password.
  (umask 077 && printf '%s\n' "$release_url" >"$folder/$receipt")
}

install_from_release() {
  [ -n "$release_url" ] || fail $bad_usage "This copy of the installer knows no release. Set TOMC_RELEASE_URL."
  target=$(this_target)
  work=$(mktemp -d)
  download SHA256SUMS
  listed=$(tr -d '\r' <"$work/SHA256SUMS" | grep -E "^[0-9a-f]{64} [ *]tomc-[0-9.]+-$target\.tar\.gz$" | tail -n 1)
  [ -n "$listed" ] || fail $unsupported_system "$release_url/SHA256SUMS lists no package for $target."
  archive=${listed##*[ *]}
  offered=$(echo "$archive" | cut -d - -f 2)

  if is_up_to_date "$offered"; then
    printf 'tomc %s is installed, and the release is %s. There is nothing newer.\n' "$installed" "$offered"
    return
  fi
  download "$archive"
  [ "$(sha256_of "$work/$archive")" = "${listed%% *}" ] ||
    fail $wrong_hash "$archive is not the file that was published: its SHA-256 differs."
  tar -xzf "$work/$archive" -C "$work"
  place "$work/${archive%.tar.gz}/tomc"
}

# Prints the `tomc` of the macOS app, if that is installed.
program_of_app() {
  [ "$(uname -s)" = Darwin ] || return 0
  for applications in /Applications "$HOME/Applications"; do
    if [ -x "$applications/TOMC Memory.app/Contents/MacOS/tomc" ]; then
      printf '%s\n' "$applications/TOMC Memory.app/Contents/MacOS/tomc"
      return
    fi
  done
}

# A link keeps the command at the app's version, which matters since both open the same database.
link_to_app() {
  mkdir -p "$folder"
  ln -sf "$1" "$folder/tomc"
  printf 'Linked %s to the TOMC Memory app, which upgrades it from now on.\n' "$folder/tomc"
}

quoted() {
  printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")"
}

add_to_path() {
  line="export PATH=$(quoted "$folder"):\"\$PATH\""
  case $(basename "${SHELL:-sh}")-$(uname -s) in
    zsh-*) profile=${ZDOTDIR:-$HOME}/.zshrc ;;
    fish-*)
      profile=${XDG_CONFIG_HOME:-$HOME/.config}/fish/conf.d/tomc.fish
      line="set -gx PATH $(quoted "$folder") \$PATH"
      ;;
    bash-Linux) profile=$HOME/.bashrc ;;
    bash-*)
      # Bash reads only the first of these that exists, so a new one would hide the other.
      profile=$HOME/.bash_profile
      [ -f "$profile" ] || profile=$HOME/.profile
      ;;
    *) profile=$HOME/.profile ;;
  esac
  if grep -qsxF "$line" "$profile"; then
    return
  elif mkdir -p "$(dirname "$profile")" && printf '\n# TOMC Memory\n%s\n' "$line" >>"$profile"; then
    printf 'Added that folder to your PATH in %s. New terminals will find tomc.\n' "$profile"
  else
    printf 'To put it on your PATH, add this line to your shell profile: %s\n' "$line"
  fi
}

go_on_to_setup() {
  # Under `curl | sh` the input is this script, so the answers come from the terminal itself.
  if [ -t 1 ] && (: </dev/tty) 2>/dev/null; then
    # Setup reports its own failures, and the installation has succeeded all the same.
    "$folder/tomc" setup </dev/tty || true
  elif [ "$(command -v tomc)" = "$folder/tomc" ]; then
    echo "Next: tomc setup"
  else
    printf 'Next: %s setup\n' "$(quoted "$folder/tomc")"
  fi
}

main() {
  folder=$HOME/.local/bin
  wants_setup=yes
  may_modify_path=yes
  for argument; do
    case $argument in
      --no-setup) wants_setup=no ;;
      --no-modify-path) may_modify_path=no ;;
      -h | --help) echo "$usage" && return ;;
      -*) fail $bad_usage "$argument is not an option. See --help." ;;
      /*) folder=${argument%/} ;;
      *) folder=$PWD/${argument%/} ;;
    esac
  done
  release_url=${TOMC_RELEASE_URL:-$(cat "$folder/$receipt" 2>/dev/null || echo "$published_url")}
  release_url=${release_url%/}

  work=
  staged=
  trap 'rm -rf ${work:+"$work"} ${staged:+"$staged"}' EXIT
  trap 'exit 1' HUP INT TERM
  app=$(program_of_app)
  if [ "${0##*/}" = install.sh ] && [ -f "$(dirname "$0")/tomc" ] && [ -f "$(dirname "$0")/LICENSE" ]; then
    # This copy is in an unpacked archive, beside the program.
    place "$(dirname "$0")/tomc"
    remember_release_url
  elif [ -n "$app" ] && [ ! -f "$folder/$receipt" ]; then
    link_to_app "$app"
  else
    install_from_release
    remember_release_url
  fi

  case :$PATH: in
    *:"$folder":*)
      first=$(command -v tomc)
      [ "$first" = "$folder/tomc" ] || printf 'Another tomc comes first on your PATH: %s\n' "$first"
      ;;
    *) [ $may_modify_path = no ] || add_to_path ;;
  esac
  [ $wants_setup = no ] || go_on_to_setup
}

# Nothing runs before this line, so a download of this script that is cut short does nothing.
main "$@"
