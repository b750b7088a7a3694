#!/bin/sh
# Installs the axe binary from a release, after checking it against the release's SHA256SUMS.
#
#   sh install.sh [RELEASE]    the URL or the path of the folder that holds the release's files
#   AXE_INSTALL_DIR            where axe goes (default: ~/.local/bin)
set -eu

# The release workflow fills this in, in the copy that it publishes.
RELEASE_URL=

main() {
  release=${1:-$RELEASE_URL}
  case $release in
    *://*) ;;
    *) [ -d "$release" ] || fail "give the URL or the path of a release's folder, as in: sh install.sh ./release." ;;
  esac
  folder=${AXE_INSTALL_DIR:-$HOME/.local/bin}
  system=$(system_name)
  processor=$(processor_name)
  archive=axe-$system-$processor.tar.gz

  # Beside the target, so that the last step is a rename, and a /tmp that forbids programs does not matter.
  if ! mkdir -p "$folder" 2>/dev/null || ! work=$(mktemp -d "$folder/.axe-install.XXXXXX" 2>/dev/null); then
    fail "cannot write to $folder. Set AXE_INSTALL_DIR to a folder of your own."
  fi
  folder=$(CDPATH='' cd "$folder" && pwd)
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM

  fetch SHA256SUMS
  fetch "$archive"
  verify "$archive"
  tar -xzf "$work/$archive" -C "$work" axe || fail "$archive holds no axe."
  version=$("$work/axe" version </dev/null) || fail "the axe in $archive does not run on this machine."
  [ ! -d "$folder/axe" ] || fail "$folder/axe is a folder. Move it, or set AXE_INSTALL_DIR."
  mv -f "$work/axe" "$folder/axe"

  printf 'Installed %s as %s\n' "$version" "$folder/axe"
  # shellcheck disable=SC3013 # Every sh has -ef, and POSIX has had it since 2024.
  if ! found=$(command -v axe); then
    printf 'Add %s to your PATH.\n' "$folder"
  elif ! [ "$found" -ef "$folder/axe" ]; then
    printf 'The axe on your PATH is another one, %s. Remove it, or put %s first.\n' "$found" "$folder"
  fi
}

system_name() {
  case $(uname -s) in
    Linux) echo linux ;;
    Darwin) echo macos ;;
    *) fail "this script is for Linux and macOS, not $(uname -s). On Windows, unpack the release's zip file." ;;
  esac
}

processor_name() {
  case $(uname -m) in
    x86_64 | amd64) echo x64 ;;
    aarch64 | arm64) echo arm64 ;;
    *) fail "there is no binary for $(uname -m). The npm package runs wherever Node does." ;;
  esac
}

fetch() {
  file=${release%/}/$1
  if [ -d "$release" ]; then
    cp -- "$file" "$work/$1" || fail "cannot read $file."
  else
    command -v curl >/dev/null || fail "curl is needed, and is not on the PATH."
    curl --fail --silent --show-error --location --proto-redir =https --output "$work/$1" --url "$file" ||
      fail "cannot download $file."
  fi
}

verify() {
  expected=$(awk -v name="$1" '{ sub(/\r$/, "") } $2 == name || $2 == "*" name { print tolower($1) }' "$work/SHA256SUMS")
  [ -n "$expected" ] || fail "SHA256SUMS does not list $1."
  case $system in
    macos) actual=$(shasum -a 256 <"$work/$1") ;;
    *) actual=$(sha256sum <"$work/$1") ;;
  esac
  [ "${actual%% *}" = "$expected" ] || fail "$1 does not match its checksum in SHA256SUMS."
}

fail() {
  printf 'install.sh: %s Nothing was installed.\n' "$1" >&2
  exit 1
}

# Last, so that a download of this script that is cut short does nothing.
main "$@"
