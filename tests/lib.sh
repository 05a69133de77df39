# shellcheck shell=bash
# Sourced by every script test. CTest sets TWINBEAM, SOURCE_DIR and BUILD_DIR.
# The test runs in a fresh folder, with a space in its name, that is removed afterwards.
set -euo pipefail

scratch=$(mktemp -d "${TMPDIR:-/tmp}/twinbeam test.XXXXXX")
trap 'cleanup; rm -rf "$scratch"' EXIT
cd "$scratch"

# A test that starts processes redefines this to end them.
cleanup() { :; }

twinbeam() { "$TWINBEAM" "$@"; }

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

# expect_exit STATUS COMMAND...: leaves the command's output in the files stdout and stderr.
expect_exit() {
    local want=$1 got=0
    shift
    "$@" >stdout 2>stderr || got=$?
    [ "$got" = "$want" ] || fail "$* exited with $got, not $want: $(cat stdout stderr)"
}

# expect_text FILE TEXT
expect_text() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(cat "$1")"; }

# expect_json FILE FILTER: the jq filter must give true.
expect_json() { jq -e "$2" "$1" >/dev/null || fail "$1 fails $2: $(head -c 4000 "$1")"; }

# expect_refusal TEXT COMMAND...: exit status 2, no result, and one line that holds TEXT.
expect_refusal() {
    local text=$1
    shift
    expect_exit 2 "$@"
    expect_text stderr "$text"
    [ "$(wc -l <stderr)" = 1 ] || fail "$* printed more than one line: $(cat stderr)"
    [ ! -s stdout ] || fail "$* printed a result: $(cat stdout)"
}

# expect_links_lead_somewhere FOLDER: of its README and docs, to a file and to any heading they name.
expect_links_lead_somewhere() {
    local page link file
    for page in "$1"/*.md "$1"/docs/*.md; do
        while read -r link; do
            file=$(dirname "$page")/${link%#*}
            [[ $link != '#'* ]] || file=$page
            [ -e "$file" ] || fail "$page links to $link"
            [[ $link != *'#'* ]] ||
                grep -qxF -- "${link#*#}" <(sed -n '/^#\+ /{s/^#* //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p}' "$file") ||
                fail "$page links to $link, which is no heading"
        done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page")
    done
}
