#!/usr/bin/env bash
# A whole campaign on an Atari program: find, shrink, replay, and compare with an older build.
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/emulators/lib.sh"

options=(--tick flipped --joystick stick --ticks 24 --lasting 2 --json)
slider spot.prg SPOT
slider sound.prg SPOT MENDED

expect_exit 1 twinbeam fuzz spot.prg "${options[@]}" --runs 6 --out spot
expect_json stdout '[.findings[] | .id] == ["unexplained-picture"]'
case=$(jq -r '.findings[0].case' stdout)
# The bar starts at 8 and wraps at 16, so there is a way to its fault on either side.
expect_json "$case" '.input | .ram == "zeros" and
    (.joystick | .[1:] == [{hold: "none", ticks: 1}] and
        (.[0] == {hold: "left", ticks: 12} or .[0] == {hold: "right", ticks: 4}))'
expect_exit 1 twinbeam replay "$case" --json
expect_json stdout '.reproduced and .hashes_match'

expect_exit 0 twinbeam fuzz spot.prg --base sound.prg "${options[@]}" --runs 6 --out ste
expect_json stdout '.findings == [] and .frame_pairs == 6 * 24'
expect_no_hatari_left
