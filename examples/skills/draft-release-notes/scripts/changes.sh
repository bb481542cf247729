#!/bin/sh
# changes.sh [SINCE]: lists the commits after SINCE, or after the latest tag, oldest first.
set -eu

since=${1:-$(git describe --tags --abbrev=0 2>/dev/null || true)}
echo "Changes since ${since:-the first commit}:"
git log --no-merges --reverse --format='%n%h %s%n%w(0,4,4)%b' "${since:+$since..}HEAD" --
