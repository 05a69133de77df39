#!/usr/bin/env bash
# A ROM against its last build, and plays that a gate starts from.
# shellcheck source=tests/gate/lib.sh
. "$SOURCE_DIR/tests/gate/lib.sh"

echo "A refactoring passes, and a visible change fails, shrunk, with both pictures."
platformer=$SOURCE_DIR/tests/platformer
against_clean=(--base "$platformer/clean.sms" --from "$platformer/plays/changed.json")
for build in clean refactor; do
    cp "$platformer/$build.sms" game.sms
    gate 0 "" "${against_clean[@]}"
    expect_json stdout '.findings == []'
done
cp "$platformer/changed.sms" game.sms
gate 0 "" --base "$platformer/clean.sms"
gate 1 changed-picture=new "${against_clean[@]}"
found=twinbeam-out/game.sms.gate/findings/changed-picture
expect_json $found/case.json '.input | .frames < 700 and (.presses | length) < 10'
[ -s $found/picture.png ] || fail "there is no picture"
expect_exit 1 twinbeam replay $found --json
expect_json stdout '.reproduced and .hashes_match'

ticks() { build ticks SLIP="${1:-0}" CHANGE="${2:-0}" SEEDED="${3:-0}" PAD="${4:-0}"; }
# Right is held over the slip, so a build that is behind would count fewer ticks.
play early.json 300 right@30
jq '.input.presses[0].length = 40' early.json >held.json
jq '.input.presses += [{frame: 150, length: 9, buttons: "right"}]' held.json >late.json
ticks && mv game.sms base.sms

echo "The presses follow a build that loses or gains frames."
ticks 3 0 0 7
gate 0 "" --base base.sms --from late.json
expect_json stdout '.findings == []'
expect_exit 0 twinbeam gate base.sms --base game.sms --from late.json --runs 1 --json
expect_json stdout '.findings == []'

echo "Lost frames excuse no change, and every play that is given is played."
ticks 3 1
gate 0 "" --base base.sms --from held.json
gate 1 changed-picture=new --base base.sms --from held.json --from late.json
expect_json stdout '.runs == 3'
gate 1 changed-picture=new --base base.sms --from late.json --from held.json

echo "Each build has a hint in its own place."
ticks 0 0 0 7 && mv game.sms moved.sms && mv game.sym moved.sym && ticks
gate 0 "" --base moved.sms --from late.json --hold count=5

echo "A game that a few cycles change is no pass, and no bug."
ticks 0 0 1 && mv game.sms seeded.sms
sed 's/^spare:  inc a/spare:  nop\n        inc a/' "$SOURCE_DIR/tests/gate/ticks.asm" >slower.asm
cp "$SOURCE_DIR"/tests/gate/*.inc .
"$SOURCE_DIR/scripts/assemble-cartridge" slower.asm game.sms --equ SLIP=0 --equ CHANGE=0 --equ SEEDED=1 --equ PAD=0
expect_exit 2 twinbeam gate game.sms --base seeded.sms --runs 1
expect_text stderr 'a few cycles more or less'

expect_refusal "choose it with --machine" twinbeam gate game.sms --base base.sms --pair sms1,pbc
expect_refusal "is for --base" twinbeam gate game.sms --machine pbc
expect_refusal "gone.sms" twinbeam gate game.sms --base gone.sms
expect_refusal "gone.json" twinbeam gate game.sms --from gone.json
