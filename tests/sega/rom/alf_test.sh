#!/usr/bin/env bash
# Fuzzing the bundled game from nothing finds both deaths, and the kept cases still show them.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

expect_exit 1 twinbeam fuzz alf --seed 1 --runs 3000 --until mask-collision --json
expect_json stdout '[.findings[] | select(.severity == "bug")] | sort_by(.id)
    | length == 2
      and (.[0] | .causes == ["mask-collision"] and .size.presses <= 6 and .size.bytes == 0)
      and (.[1] | .alias == "mask-collision+ram:demo_wait" and .size.presses == 0)'
expect_json stdout '.survey.rom_bytes_executed > 500 and .survey.screens >= 2'

for case in bat-death demo-death; do
    expect_exit 1 twinbeam replay "$SOURCE_DIR/corpus/alf/$case.json" --json --animation "$case.gif"
    expect_json stdout '.reproduced and .hashes_match'
    expect_json stdout '.findings[0].story | any(.marks[]; .style == "sprite") and .advice != []'
    [ "$(head -c 6 "$case.gif")" = GIF89a ] || fail "$case.gif is no GIF"
done

expect_exit 1 twinbeam minimize "$SOURCE_DIR/corpus/alf/bat-death.json" -o again.json
cmp "$SOURCE_DIR/corpus/alf/bat-death.json" again.json || fail "a second shrink changed the case"
