# shellcheck shell=sh
# What pack.sh and index.sh share. The script that reads this sets `here` and `version`.

# The one setting for every address in the packages, such as https://github.com/OWNER/NAME.
# The release workflow sets it. Without it, the install scripts need TOMC_RELEASE_URL.
repository=${TOMC_REPOSITORY:-}
repository=${repository%/}

# fill TEMPLATE: prints a file with the version and the addresses filled in.
fill() {
  sed -e "s|@VERSION@|${version:?}|g" \
    -e "s|@REPOSITORY@|$repository|g" \
    -e "s|@DOWNLOADS@|$repository/releases/download/v$version|g" \
    -e "s|^published_url=''|published_url='${repository:+$repository/releases/latest/download}'|" \
    -e "s|publishedUrl = ''|publishedUrl = '${repository:+$repository/releases/latest/download}'|" "$1"
}

# Writes a .sha256 file beside each of these files of the current folder.
write_sums() {
  for file; do
    openssl dgst -sha256 -r "$file" >"$file.sha256"
  done
}
