#!/usr/bin/env bash
# Exports on MAME and BlastEm themselves.
# shellcheck source=tests/sega/export/lib.sh
. "$SOURCE_DIR/tests/sega/export/lib.sh"
for emulator in mame blastem; do
    PATH=$PATH:/usr/games command -v $emulator >/dev/null || skip "$emulator is not installed"
done

# expect_sides CASE MAME BLASTEM
expect_sides() {
    expect_exit 1 twinbeam confirm "$1" --json
    expect_json stdout "[.emulators[] | .emulator, .agrees_with] == [\"MAME\", \"$2\", \"BlastEm\", \"$3\"]"
}

expect_sides zoom.json "Master System 2" "Power Base Converter"
expect_sides masked.json "Master System 2" "Power Base Converter"

# Only the second frame's picture differs: a Genesis ignores this mirror of register 6.
scene late.json '{"frames": 2, "sprites": [{}], "operations":
    [{"line": 201, "do": "set-register", "register": 22, "value": 255}]}' '{"pal": true}'
expect_sides late.json "Master System 2" "not run"

# BlastEm lacks the lone sprite's collision, and that is reported as it is.
expect_sides "$SOURCE_DIR/corpus/sms/mask-collision.json" "Master System 2" "Master System 2"

expect_sides "$SOURCE_DIR/corpus/alf/bat-death.json" "Master System 2" "not run"

# With the byte planted, the fault shows on any emulator.
"$SOURCE_DIR/tests/sega/rom/sdcc-game/build.sh" orchard.sms -DFIX_ZOOM -DFIX_VRAM
jq -n '{format: "twinbeam-case", version: 1, target: {kind: "rom", names: ["orchard.sms"]},
    input: {frames: 300, power_on: {ram: 7}}}' >ram.json
expect_exit 1 twinbeam confirm ram.json --json
expect_json stdout '[.emulators[0, 1] | .agrees_with, (.detail | split(";")[0])] ==
    ["Power Base Converter", "patched", "Master System 2", "unpatched"]'
