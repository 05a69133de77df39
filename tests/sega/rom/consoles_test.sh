#!/usr/bin/env bash
# Small programs that re-create public bug reports, each against the machine that it fails on.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

# expect_bugs NAME FIXED PAIR IDS: the ids are a JSON list.
expect_bugs() {
    "$SOURCE_DIR/scripts/assemble-cartridge" "$SOURCE_DIR/tests/sega/rom/consoles/$1.asm" "$1$2.sms" \
        --equ "FIXED=$2"
    expect_exit "$([ "$4" = '[]' ] && echo 0 || echo 1)" \
        twinbeam fuzz "$1$2.sms" --pair "$3" --seed 1 --runs 12 --frames 260 --json
    expect_json stdout "[.findings[] | select(.severity == \"bug\").id] == $4"
}

expect_bugs fast-tile-writes 0 sms1+no-lost-writes,sms1 '["lost-writes"]'
expect_bugs fast-tile-writes 1 sms1+no-lost-writes,sms1 '[]'
expect_bugs mega-drive-pad 0 sms2,sms2+genesis-pad '["genesis-pad"]'
expect_bugs mega-drive-pad 1 sms2,sms2+genesis-pad+six-button-pad '[]'
expect_bugs converter-boot-byte 0 sms2,pbc '[]'
