#!/usr/bin/env bash
# A libretro core as side B. The core is our own console, so only what is planted may be found.
# shellcheck source=tests/sega/export/lib.sh
. "$SOURCE_DIR/tests/sega/export/lib.sh"
cp "$BUILD_DIR/tests/test_core.so" "my core.so"
core=(--core "my core.so")

# campaign STATUS TARGET RUNS OPTION...
campaign() {
    rm -rf out
    expect_exit "$1" twinbeam fuzz "$2" --runs "$3" "${core[@]}" --seed 1 --jobs 1 --out out --json "${@:4}"
}

campaign 0 sms 60
expect_json stdout '.findings == [] and .frame_pairs > 30'
campaign 0 sms 40 --core-option video=rgb565-bordered
campaign 0 sms 10 --core-option region=pal --pal
campaign 0 sms 40 --core-option video=0rgb1555-cropped
for habit in late-format repeats asks-with-null; do
    campaign 0 sms 15 --core-option habit=$habit
done

# An interrupt that is turned on while its flag is set comes at once.
scene pending.json '{"registers": "06 C0 FF FF FF FF FB 00 00 00 05", "operations": [
    {"line": 5, "do": "set-register", "register": 0, "value": 22}, {"line": 5, "do": "read-interrupt"},
    {"line": 6, "do": "set-register", "register": 0, "value": 6},
    {"line": 193, "do": "read-interrupt"},
    {"frame": 2, "line": 193, "do": "set-register", "register": 1, "value": 224},
    {"frame": 2, "line": 193, "do": "read-interrupt"}], "frames": 2}'
expect_exit 0 twinbeam export pending.json -o pending.sms
twinbeam run pending.sms --machine sms2 --frames 40 --dump-ram ram >/dev/null 2>&1
[ "$(byte_at ram 0x102) $(byte_at ram 0x105) $(byte_at ram 0x108)" = "1 0 1" ] ||
    fail "the interrupt should be seen only once it is on"
expect_exit 0 twinbeam scorecard pending.json "${core[@]}"
expect_exit 1 twinbeam scorecard pending.json "${core[@]}" --core-option fault=late-interrupt
expect_text stdout "unexplained interrupt"

# A flag differs only in frames beyond those that RAM holds at once.
scene long.json '{"frames": 64, "sprites": [{"x": 0}], "operations":
    [{"frame": 60, "line": 200, "do": "set-register", "register": 0, "value": 38}]}'
expect_exit 0 twinbeam scorecard long.json "${core[@]}"
expect_exit 1 twinbeam scorecard long.json "${core[@]}" --machine pbc \
    --core-option machine=pbc+no-mask-collision+mask-overlap
expect_text stdout "lacks mask-collision"

# What nobody knows is no bug.
scene wrap.json '{"registers": "06 C3 FF FF FF FF FB 00 00 00 FF", "sprites": [{"y": 224}]}'
expect_exit 0 twinbeam scorecard wrap.json "${core[@]}" --core-option fault=no-wrap
expect_exit 2 twinbeam scorecard "$SOURCE_DIR/corpus/sms/top-border-collision.json" "${core[@]}" \
    --machine sms1 --core-option machine=sms1+top-border-collision
expect_text stderr "no case was judged"

campaign 1 sms 40 --core-option machine=sms2+mask-overlap
expect_json stdout '[.findings[].id] == ["mask-overlap"]'
expect_exit 1 twinbeam replay out/findings/mask-overlap/case.json
expect_text stdout "As a Master System 2, this core wrongly has mask-overlap."

campaign 1 sms 30 --machine pbc --core-option machine=pbc+no-mask-collision+mask-overlap
expect_json stdout '[.findings[] | .id, .size.sprites] == ["mask-collision", 1]'
expect_exit 1 twinbeam replay out/findings/mask-collision/case.json
expect_text stdout "this core lacks mask-collision."
expect_exit 0 twinbeam export out/findings/mask-collision/case.json -o lone.sms
twinbeam run lone.sms --machine sms2 --frames 40 --dump-ram ram >/dev/null 2>&1
[ "$(byte_at ram 0)" = 2 ] || fail "a Master System should read as this core did"

campaign 1 sms 60 --core-option fault=scroll
expect_json stdout '.findings != [] and all(.findings[]; .causes == ["unexplained"])'
expect_json stdout '.ungrouped > 0 and .unexplained == {picture: (.ungrouped + ([.findings[].count] | add))}'

campaign 1 sms 30 --core-option fault=crash
expect_json stdout '.runs == 30 and [.findings[] | .id, .size.sprites] == ["core-crash", 0]'
expect_exit 1 twinbeam replay out/findings/core-crash/case.json
expect_text stdout "Segmentation fault"

scene scrolled.json '{"registers": "06 C0 FF FF FF FF FB 00 08 00 FF"}'
expect_exit 1 twinbeam scorecard scrolled.json zoom.json "${core[@]}" --core-option fault=hang \
    --core-timeout 300 --json
expect_json stdout '[.cases[] | .result, .detail] == ["differs", "core-hang", "agrees", ""]'

expect_exit 1 twinbeam scorecard "${core[@]}" --core-option machine=sms2+mask-overlap --json
expect_json stdout '[.cases[] | select(.result == "differs") | .detail] == ["wrongly has mask-overlap"]'
expect_json stdout '.agrees > 30 and any(.cases[]; .case == "alf/bat-death.json" and .result == "agrees")'
expect_json stdout '.total == (.cases | length)'
total=$(jq .total stdout)
expect_exit 1 twinbeam scorecard "${core[@]}" --core-option fault=crash
expect_text stdout " of $total cases;"

# Games.
campaign 0 alf 2 --frames 300
expect_exit 1 twinbeam scorecard "$SOURCE_DIR/corpus/alf/bat-death.json" "${core[@]}" --machine pbc \
    --core-option machine=pbc+no-mask-collision+mask-overlap
expect_text stdout "lacks mask-collision"
campaign 1 alf 1 --frames 300 --core-option fault=crash
expect_json stdout '[.findings[].id] == ["core-crash"]'
"$SOURCE_DIR/scripts/assemble-cartridge" "$SOURCE_DIR/tests/sega/emulators/beam_stamp.asm" stamp.sms
jq -n '{format: "twinbeam-case", version: 1, input: {frames: 200, presses: [{frame: 10, length: 5, buttons: "1"}]},
    target: {kind: "rom-core", names: ["stamp.sms"], settings: {core: "my core.so", "core-option": ["presses=at-blanking"]}}}' >stamp.json
expect_exit 0 twinbeam replay stamp.json --json
expect_json stdout '[.findings[].id] == ["game-timing"]'
"$SOURCE_DIR/scripts/assemble-cartridge" "$SOURCE_DIR/tests/sega/emulators/unknown.asm" unknown.sms
for option in machine=sms2+gap-pattern video=0rgb1555-cropped; do
    campaign 0 unknown.sms 1 --frames 300 --core-option $option
    expect_json stdout '.findings == []'
done
campaign 0 alf 1 --frames 300 --core-option video=0rgb1555-cropped
expect_json stdout '.findings == []'
campaign 0 unknown.sms 1 --frames 300 --core-option machine=sms2+status-blanking-bits
expect_json stdout '[.findings[].id] == ["unknown-behaviour"]'

refused() { expect_refusal "$1" twinbeam fuzz sms --runs 1 --out refused "${@:2}"; }
refused "no file" --core absent.so
refused "cannot load it" --core zoom.json
refused "no option colour" "${core[@]}" --core-option colour=red
refused '"rgb565-bordered"' "${core[@]}" --core-option video=vga
refused "KEY=VALUE" "${core[@]}" --core-option video
refused "see crop_edges" "${core[@]}" --core-option video=too-narrow
refused '"games.txt is missing"' "${core[@]}" --core-option habit=refuses
refused "add --pal" "${core[@]}" --core-option region=pal
refused "--machine" "${core[@]}" --pair sms1,pbc
expect_refusal "needs --core" twinbeam scorecard
expect_refusal "no such file" twinbeam scorecard absent "${core[@]}"
