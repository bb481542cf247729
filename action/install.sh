#!/usr/bin/env bash
# Puts the command on PATH for the rest of the job, at the version that the action is from.
set -euo pipefail

fail() {
  echo "::error::$1"
  exit 2
}

case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) platform=linux-x64 ;;
  Linux-ARM64) platform=linux-arm64 ;;
  macOS-X64) platform=darwin-x64 ;;
  macOS-ARM64) platform=darwin-arm64 ;;
  Windows-X64) platform=win32-x64 ;;
  *) fail "skillpin has no binary for $RUNNER_OS on $RUNNER_ARCH" ;;
esac
version=$(sed -n 's/^version = "\([^"]*\)".*/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
name=skillpin-$version-$platform
archive=$name.tar.gz
if [[ $RUNNER_OS == Windows ]]; then archive=$name.zip; fi

from=${INPUT_ARCHIVES:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version}
folder=$(mktemp -d "$RUNNER_TEMP/skillpin.XXXXXX")
for file in "$archive" SHA256SUMS; do
  if [[ $from == *://* ]]; then
    curl --fail --silent --show-error --location --retry 3 --globoff --proto '=https' \
      --output "$folder/$file" --url "${from%/}/$file"
  else
    cp -- "$from/$file" "$folder/$file"
  fi || fail "cannot get $file; set the input 'archives' to a folder or an HTTPS address that has it"
done

cd "$folder"
# macOS has only shasum, and some Linux images only sha256sum.
sum=$(sha256sum < "$archive" 2> /dev/null || shasum -a 256 < "$archive")
grep -qxF "${sum:0:64}  $archive" SHA256SUMS || fail "$archive does not match SHA256SUMS"
if [[ $RUNNER_OS == Windows ]]; then unzip -q "$archive"; else tar -xzf "$archive"; fi
echo "$folder/$name" >> "$GITHUB_PATH"
