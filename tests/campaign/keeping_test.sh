#!/usr/bin/env bash
# No command loses what a user or an earlier command has kept.
# shellcheck source=tests/campaign/lib.sh
. "$SOURCE_DIR/tests/campaign/lib.sh"

echo seven teens >game.toy
expect_exit 1 twinbeam fuzz game.toy --runs 2000 --out a
expect_exit 1 twinbeam fuzz game.toy --runs 2000 --out b --seed 2

echo "minimize keeps a comment, also when it writes over its own case."
jq '.comment = "From a player" | .input.numbers = "01 07 02"' a/findings/seven/case.json \
    >a/findings/seven/mine.json
for output in small.json a/findings/seven/mine.json; do
    expect_exit 1 twinbeam minimize a/findings/seven/mine.json -o $output
    expect_json $output '.comment == "From a player" and .input.numbers == "07"'
done

echo "A page on two folders leaves the first one's own alone."
expect_exit 1 twinbeam triage a
cp a/report.html own.html
expect_exit 1 twinbeam triage a b --json
expect_json stdout '.report == "a/combined-report.html"'
[ -s a/combined-report.html ] || fail "there is no page on both"
cmp own.html a/report.html

echo "A fuzz that does no run leaves findings new."
expect_exit 1 twinbeam fuzz game.toy --runs 2000 --out a --json
expect_json stdout '[.findings[].new] == [true, true]'
expect_exit 1 twinbeam fuzz game.toy --runs 2001 --out a --json
expect_json stdout '[.findings[].new] == [false, false]'

echo "merge keeps fixed findings, so that their return is seen."
echo teens >game.toy
expect_exit 1 twinbeam recheck a
expect_exit 1 twinbeam merge a --out deeper/merged
[ -s deeper/merged/fixed/seven/picture.png ] || fail "the merge dropped fixed/"
echo seven teens >game.toy
expect_exit 1 twinbeam recheck deeper/merged --json
expect_json stdout 'any(.rechecked[]; .id == "seven" and .outcome == "returned")'

echo "A gate removes only what a gate wrote."
expect_exit 1 twinbeam gate game.toy --out gate
mine=(mine.txt corpus/mine.txt corpus/0123456789abcdef features/mine.txt findings/mine.txt
    findings/seven/mine.txt findings/seven/mine.png findings/own/notes.txt fixed/mine.txt
    lost/mine.json previous-findings/mine.txt)
for name in "${mine[@]}"; do
    mkdir -p "gate/$(dirname "$name")"
    echo "$name" >"gate/$name"
done
echo sound >game.toy
for _ in 1 2; do expect_exit 0 twinbeam gate game.toy --out gate; done
for name in "${mine[@]}"; do expect_text "gate/$name" "$name"; done
[ -z "$(find gate -path '*/seven/case.json' -o -name teens)" ] || fail "old findings pile up"

echo "A gate that does not finish leaves no earlier report."
# unfinished FAULTS ARGUMENT...
unfinished() {
    echo sound >game.toy
    expect_exit 0 twinbeam gate game.toy --junit gate.xml
    expect_text gate.xml 'failures="0"'
    echo "$1" >game.toy
    expect_exit 2 twinbeam gate "${@:2}" --junit gate.xml
    [ ! -e gate.xml ] || fail "gate ${*:2} left a report"
}
unfinished typo game.toy
unfinished breaks game.toy
unfinished sound missing.toy
unfinished sound game.toy --no-such-option
unfinished sound game.toy --runs many
unfinished sound
