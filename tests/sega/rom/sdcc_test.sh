#!/usr/bin/env bash
# A game in C with three planted faults gives three bugs, names the variable, and is clean once
# they are fixed; the cases from the faulty build then show nothing.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

"$SOURCE_DIR/tests/sega/rom/sdcc-game/build.sh" game.sms
expect_exit 1 twinbeam fuzz game.sms --seed 1 --runs 40 --out faulty --json \
    --until ram:_apples_caught --until sprite-zoom --until vram
mv stdout faulty.json
expect_json faulty.json '[.findings[] | select(.severity == "bug") | .alias // .id] | sort
    == ["ram:_apples_caught", "sprite-zoom", "vram"]'
case=$(jq -r '.findings[] | select(.alias == "ram:_apples_caught").case' faulty.json)
expect_exit 1 twinbeam replay "$case"
expect_text stdout '(_apples_caught)'

"$SOURCE_DIR/tests/sega/rom/sdcc-game/build.sh" game.sms -DFIX_ZOOM -DFIX_INITIALISER -DFIX_VRAM
expect_exit 0 twinbeam fuzz game.sms --seed 1 --runs 12 --out fixed
expect_exit 0 twinbeam replay "$case"
expect_text stdout 'no longer shows'
expect_text stderr 'is not the build that this case was made with'
