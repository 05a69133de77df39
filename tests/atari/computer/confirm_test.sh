#!/usr/bin/env bash
# Findings of our own ST show on Hatari too, and a ghost becomes a program.
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/computer/lib.sh"
command -v hatari >/dev/null || skip "hatari is not installed"

# expect_hatari AGREES_WITH DETAIL
expect_hatari() {
    expect_exit 1 twinbeam confirm case.json --json
    expect_json stdout ".emulators[0] | .agrees_with == \"$1\" and (.detail | contains(\"$2\"))"
}

echo "Keys reach the program."
keys='super; vector 0x70.w,4f; vector 0x118.w,2f; clr.b 0xfffffa07.w; move.b #0x48,0xfffffa17.w
    move.b #0x40,0xfffffa09.w; move.b #0x40,0xfffffa15.w
    move.b #0x96,0xfffffc00.w; moveq #0,d7; move #0x2300,sr; 1: cmp.b #0x3b,d7; bne 1b; bra 3f
    2: move.b 0xfffffc02.w,d7; bclr #6,0xfffffa11.w; 4: rte; 3:'
assemble game.prg "$keys illegal"
write_case game.prg 20 10:4:f1
expect_hatari "our STe" illegal-instruction
expect_refusal "only a ghost" twinbeam export case.json -o crash.prg

echo "A crash that needs our stand-in's own variables does not show."
assemble game.prg 'super; cmp.w #20,0x442.w; bne .; illegal'
write_case game.prg 5
expect_hatari neither "no crash"

assemble game.prg 'super; lea 2f(pc),a0; 1: tst.w (a0); beq 1b; 2: .word 0'
write_case game.prg 60
expect_hatari "our STe" "in the same loop"

echo "The ghost's pixels are on Hatari's screen, and in the exported program."
canyon game.prg FAULT=1 MARGIN=1 ONE_WAY=1 BUFFERS=1 SAVES=1 START_KEY=0
write_case game.prg 260
expect_hatari "our STe" "pixels of ghost"
expect_exit 1 twinbeam replay case.json --json
twinbeam run game.prg --frames "$(jq '.findings[0].frame' stdout)" --dump-frame own.rgb12
expect_exit 0 twinbeam export case.json -o ghost.prg
twinbeam run ghost.prg --frames 10 --dump-frame exported.rgb12
cmp own.rgb12 exported.rgb12 || fail "the exported program shows another picture"
