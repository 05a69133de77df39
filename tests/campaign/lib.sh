# shellcheck shell=bash
# Runs twinbeam with the toy target of toy.c in place of the real ones.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
TWINBEAM=$BUILD_DIR/tests/toy/twinbeam

# What must repeat of a result: all but the times and the folder's name.
lasting() { jq -S 'del(.timing, .restarts, .findings[].case, .findings[].new)' "$1"; }

# expect_same_result FILE FILE
expect_same_result() { diff <(lasting "$1") <(lasting "$2") >&2 || fail "$1 and $2 differ"; }

# expect_findings FILE ID...: exactly these.
expect_findings() {
    local file=$1 got
    shift
    got=$(jq -r '[.findings[].id] | sort | join(" ")' "$file")
    [ "$got" = "$*" ] || fail "$file has the findings '$got', not '$*'"
}

# await COMMAND...: until it succeeds, with patience enough for a loaded machine.
await() {
    local deadline=$((SECONDS + 300))
    until "$@"; do
        [ "$SECONDS" -lt "$deadline" ] || fail "gave up waiting for: $*"
        sleep 0.02
    done
}

# Every process below the given one.
descendants() {
    local child
    for child in $(pgrep -P "$1"); do
        echo "$child"
        descendants "$child"
    done
}

# gone PID...: a zombie counts as gone, since containers often have no init to reap it.
gone() {
    local pid
    for pid in "$@"; do
        [[ $(ps -o stat= -p "$pid") =~ ^(Z.*)?$ ]] || return 1
    done
}

# The cases of the findings that a log announced.
announced_cases() { sed -n 's/^found .* at run [0-9]*: \(.*\.json\)$/\1/p' "$1"; }

# expect_whole CASE...: each finding has its files, and its case replays.
expect_whole() {
    local case
    for case in "$@"; do
        [ -s "${case%/*}/picture.png" ] || fail "$case has no picture"
        expect_exit 1 twinbeam replay "$case"
        expect_text stdout Reproduced
    done
}
