#!/usr/bin/env bash
# Known answers for the ROMs of retrobrews/sms-games, in the folder that $TWINBEAM_ROMS names.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"
[ -d "${TWINBEAM_ROMS:-}" ] || skip "TWINBEAM_ROMS names no folder"

# expect_bugs ROM ID...: with no ID, the ROM must have no finding at all.
expect_bugs() {
    local rom=$1
    shift
    expect_exit $(($# > 0)) twinbeam fuzz "$TWINBEAM_ROMS/$rom.sms" --fuzzer random --runs 14 --json
    [ $# -gt 0 ] || expect_json stdout '.findings == []'
    for id in "$@"; do
        expect_json stdout "any(.findings[]; .id == \"$id\" and .severity == \"bug\")"
    done
    expect_json stdout 'all(.findings[]; .id != "refresh-seed" or .severity == "note")'
}

expect_bugs diggerchan mode5 ram:C001
expect_bugs diggerball mode5 ram:C1D7
expect_bugs 2048sanqui ram:C2C0-C2DF
# These two bytes only change which tiles come.
expect_json stdout 'all(.findings[]; .severity == "note" or (.id | test("DFF[17]") | not))'
expect_bugs datastorm vram
expect_bugs cix tms-modes
expect_bugs artillerymaster8k mode5
expect_bugs kunkunkokokun mode5
for unharmed in 3dcity burgersofhanoi; do
    twinbeam fuzz "$TWINBEAM_ROMS/$unharmed.sms" --fuzzer random --runs 14 --json >stdout || [ $? = 1 ]
    expect_json stdout 'all(.findings[]; .severity == "note" or (.causes | index("mode5") | not))'
done
expect_bugs galacticrevenge
expect_bugs baraburu
expect_bugs duckslayeradventures
