#!/usr/bin/env bash
# From a stripped floppy to a named routine with no options, and then through rebuilds to its fix.
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/computer/lib.sh"

# floppy [NAME=VALUE...]: builds game.st, without symbols.
floppy() {
    canyon symbols.prg BUFFERS=1 SAVES=1 "$@"
    strip_program symbols.prg >game.prg
    m68k-linux-gnu-as -m68000 --defsym AUTO=1 "$SOURCE_DIR/tests/atari/emulators/disk.s" -o disk.o
    m68k-linux-gnu-objcopy -O binary disk.o game.st
}

floppy FAULT=1
expect_exit 1 twinbeam fuzz game.st --runs 30 --until buffer-fold --out out --json
expect_json stdout '.survey | .ste_only and .steered_by == "the cursor keys"'
expect_json stdout '[.findings[].id] == ["buffer-fold"]'
case=$(jq -r '.findings[0].case' stdout)
expect_json "$case" '[.input.presses[].buttons] | index("f3")'
read -r start size < <(m68k-linux-gnu-nm -S symbols.elf | awk '$4 == "erase_birds" { print $1, $2 }')
caller=$(($(jq -r '.expected.finding.site | ltrimstr("text+")' "$case")))
((caller >= 16#$start && caller < 16#$start + 16#$size)) || fail "$caller is not in erase_birds"

echo "twinbeam run follows the case."
expect_exit 0 twinbeam run game.st --play "${case%/*}" --json
frames=$(jq .frames stdout) played=$(jq .picture_hash stdout)
expect_json "$case" ".input.frames == $frames"
expect_exit 0 twinbeam run game.st --frames "$frames" --json
expect_json stdout ".picture_hash != $played"

echo "The fault is followed into a build whose code has moved, and its fix is proved."
floppy FAULT=1 TWINS=1
expect_exit 1 twinbeam recheck out --json
expect_json stdout '[.rechecked[].outcome] == ["remains"]'
floppy FAULT=1 START_KEY=0x7f
expect_exit 2 twinbeam recheck out --json
expect_json stdout '[.rechecked[].outcome] == ["unreached"]'
floppy
expect_exit 0 twinbeam recheck out --json
expect_json stdout '[.rechecked[].outcome] == ["fixed"]'
