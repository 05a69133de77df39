#!/usr/bin/env bash
# `twinbeam run` on Atari programs and floppies, sound and damaged.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"
# shellcheck source=tests/atari/lib.sh
source "$SOURCE_DIR/tests/atari/lib.sh"

# Colour 0 is $F18 for the first three frames, and then $123.
assemble game.prg "xbios #7, w, #0, w, #0xf18; super; 1: cmp.l #3,0x466.w; bne 1b; move.w #0x123,0xffff8240.w"
cp game.prg sound.prg

# expect_colour WORD FILE OPTION...
expect_colour() {
    expect_exit 0 twinbeam run "${@:2}" --dump-frame frame.rgb12
    [ "$(stat -c %s frame.rgb12)" = 128000 ] || fail "the picture has the wrong size"
    [ "$(od -An -v -w2 -tx2 --endian=big frame.rgb12 | uniq)" = " $1" ] || fail "${*:2} is not all $1"
}
expect_colour 0f21 game.prg --frames 3
expect_colour 0e20 game.prg --frames 3 --machine stf
expect_colour 0246 game.prg --frames 4 --machine ste

# floppy OUT.st [SYMBOL=VALUE]: holds game.prg.
floppy() {
    m68k-linux-gnu-as -m68000 ${2:+--defsym "$2"} "$SOURCE_DIR/tests/atari/emulators/disk.s" -o disk.o
    m68k-linux-gnu-objcopy -O binary disk.o "$1"
}
floppy desktop.st
floppy auto.st AUTO=1
gzip -k auto.st
{ # each track as it is
    printf '\x0e\x0f\0\x09\0\1\0\0\0\1'
    for track in 0 1 2 3; do printf '\x12\0' && dd if=auto.st bs=4608 skip=$track count=1 status=none; done
} >AUTO.MSA
for disk in desktop.st auto.st auto.st.gz AUTO.MSA; do expect_colour 0f21 $disk --frames 3; done

# patched OFFSET BYTES: a copy of auto.st.
patched() { cp auto.st bad.st && printf '%b' "$2" | dd of=bad.st bs=1 seek="$1" conv=notrunc status=none; }
refused() { expect_refusal "$1" twinbeam run "${@:2}"; }
head -c 8192 auto.st >bad.st && refused "damaged floppy: GAME.PRG runs past the end" bad.st
head -c 8000 auto.st >bad.st && refused "whole sectors" bad.st
patched 13 '\0' && refused "damaged floppy: its first sector" bad.st
patched 515 '\2\100' && refused "damaged floppy: AUTO uses a cluster that is already in use" bad.st
patched $((14 * 512 + 30)) '\1' && refused "damaged floppy: GAME.PRG has a broken chain" bad.st
patched $((16 * 512)) '\0' && refused "bad.st: GAME.PRG: not an Atari program" bad.st
head -c 9000 AUTO.MSA >bad.msa && refused "incomplete MSA" bad.msa
head -c 100 auto.st.gz >bad.st.gz && refused "not a whole gzip file" bad.st.gz
head -c 40 game.prg >bad.prg && refused "shorter than its header" bad.prg
{ head -c 26 game.prg && printf '\0\0' && tail -c +29 game.prg && printf '\0\0\0\3\0'; } >bad.prg
refused "relocation table" bad.prg
refused "ste" game.prg --machine sms2
refused "Sega" game.prg --pal
refused "game.prg" game.prg --dump-frame game.prg
cmp game.prg sound.prg

assemble ste.prg "text a1,\"Hello\"; gemdos #9, a1; super; tst.b 0xffff8a3c.w"
expect_exit 0 twinbeam run ste.prg --machine stf --frames 2 --json
expect_json stdout '.outcome == "crashed" and .printed == "Hello" and (.text | test("bus error on .FF8A3C"))'
assemble lack.prg ".word 0xa007"
expect_exit 2 twinbeam run lack.prg --frames 2
expect_text stderr "could not tell"
expect_text stderr "Line-A call \$A007"
