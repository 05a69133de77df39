#!/usr/bin/env bash
# Every switch outside the video chip has a smallest case and a near miss on the test card. Those
# that no two consoles differ in are tested in consoles_test.sh and everywhere_test.sh.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

mapfile -t switches < <(twinbeam quirks --json | jq -r '[.quirks[].name] | .[index("mode5") + 1:] -
    ["frame-rate", "stack-overflow", "interrupt-race", "unset-local"] | .[]')
[ ${#switches[@]} -ge 10 ] || fail "the table lists only ${switches[*]}"

for switch in "${switches[@]}"; do
    case=$SOURCE_DIR/corpus/testcard/$switch.json
    status=1
    case $switch in refresh-seed | counter-timing) status=0 ;; esac
    expect_exit "$status" twinbeam replay "$case" --json
    expect_json stdout ".reproduced and .hashes_match
        and ([.findings[].id | split(\":\")[0]] == [\"$switch\"])"
    expect_exit 0 twinbeam replay "${case%.json}.near-miss.json" --json
    expect_json stdout '.hashes_match and .findings == []'
done
