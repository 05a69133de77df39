#!/usr/bin/env bash
# Small programs that re-create public bug reports, checked with no options. Each gives one finding
# that says what to change, and its fixed twin gives none.
# shellcheck disable=SC2016 # hexadecimal numbers
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

# fuzz NAME FIXED STATUS IDS
fuzz() {
    "$SOURCE_DIR/scripts/assemble-cartridge" "$SOURCE_DIR/tests/sega/rom/consoles/$1.asm" "$1$2.sms" \
        --equ "FIXED=$2"
    expect_exit "$3" twinbeam fuzz "$1$2.sms" --fuzzer random --runs 9 --frames 260 --jobs 1 --json
    expect_json stdout "[.findings[].id] == $4"
}

# check NAME ID TEXT...: leaves the story in the file `story`.
check() {
    local text
    fuzz "$1" 1 0 '[]'
    fuzz "$1" 0 1 "[\"$2\"]"
    expect_exit 1 twinbeam replay "$(jq -r '.findings[0].case' stdout)"
    mv stdout story
    for text in "${@:3}"; do expect_text story "$text"; done
}

lacks() { ! grep -q "$1" story || fail "the story speaks of '$1': $(cat story)"; }

check fast-tile-writes lost-writes '(wait+20) writes port $BE only 21 cycles after'
check hurt-by-sms1-mask address-masks 'On the Master System 1 alone' 'Write $0F to register 2'
check mega-drive-pad genesis-pad '(start+24) writes $55 to port $3F'
check pal-only-wait frame-rate 'At 60 Hz the game hangs' '(stuck)'
check needs-dirty-ram ram:DC00 'Zero is the harmful value' 'On the Master System 2 the game hangs'
lacks 'clear all RAM'
check game-gear-stereo-port memory-control '(start+17) writes $FF to port $06'
lacks 'port $3E'
check inherited-stack boot-registers 'before it sets SP' 'On the Power Base Converter the game crashes'
lacks 'register [0-9]'
check interrupt-splits-address interrupt-race 'command that ends at 00:024E (cell+5)' 'ports at 00:0039'
fuzz converter-boot-byte 0 0 '[]'

# The bytes that the advice gives are those of the fixed twin.
check stale-checksum header 'at ROM offset $7FFA, in place of 34 12'
expect_text story "Write the bytes$(od -An -tx1 -j $((0x7FFA)) -N 2 stale-checksum1.sms | tr a-f A-F) at"

expect_refusal "only Sega's own BIOS" twinbeam confirm twinbeam-out/stale-checksum0.sms/findings/header
expect_refusal 'loses a write' twinbeam confirm twinbeam-out/fast-tile-writes0.sms/findings/lost-writes

# --pair narrows the check to its two machines.
for name in fast-tile-writes stale-checksum mega-drive-pad; do
    expect_exit 0 twinbeam fuzz ${name}0.sms --pair sms2,pbc --runs 3 --frames 260 --out "$name-narrow"
done
expect_exit 1 twinbeam fuzz mega-drive-pad0.sms --pair sms2,sms2+genesis-pad --runs 1 --frames 260 --out pad
