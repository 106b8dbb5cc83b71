# shellcheck shell=sh
# What every script test starts with: it stops at the first failure, and works in a folder of its own.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Usage: expect_text FILE TEXT
expect_text() {
    grep -qF -- "$2" "$1" || fail "expected \"$2\" in: $(cat "$1")"
}
