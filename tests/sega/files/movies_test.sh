#!/usr/bin/env bash
# BizHawk's movies press where the game saw the press in BizHawk, and say when they cannot.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
files=$SOURCE_DIR/tests/sega/files

# expect_count MOVIE COUNT: of interrupts, when game.sms first sees button 1.
expect_count() {
    expect_exit 0 twinbeam run game.sms --play "$1" --dump-ram ram
    [ "$(od -An -tu1 -j 17 -N 1 ram)" -eq "$2" ] || fail "$1: not $2: $(od -An -tu1 -j 17 -N 1 ram)"
}

# The counts are those of Genesis Plus GX itself.
for row in 1000:28 2000:28 1:29; do
    pasmo --bin --equ "DELAY=${row%:*}" "$files/count-frames.asm" game.sms
    expect_count "$files/gpgx-press-30.bk2" "${row#*:}"
    [ ! -s stderr ] || fail "a sound movie got a warning: $(cat stderr)"
done

expect_count "$files/smshawk-bios.bk2" 30
expect_text stderr 'recorded with a BIOS'
expect_text stderr 'another ROM'
twinbeam fuzz game.sms --from "$files/smshawk-bios.bk2" --runs 1 >stdout 2>stderr || true
expect_text stderr 'recorded with a BIOS'

printf 'LogKey:#P1 B1|\n|.|\n' >'Input Log.txt'
for line in "SHA1 $(sha1sum <game.sms | tr -d ' -' | tr a-f A-F)" "MD5 $(md5sum <game.sms | tr -d ' -')"; do
    echo "$line" >Header.txt
    zip -q same.bk2 ./*.txt
    expect_exit 0 twinbeam run game.sms --play same.bk2
    [ ! -s stderr ] || fail "the ROM is the same: $(cat stderr)"
    expect_exit 0 twinbeam run "$files/wla-big-bank.sms" --play same.bk2
    expect_text stderr 'another ROM'
done

# A game that reads the pad during the picture sees the press a frame later than its interrupt would.
sed 's/^ in a,(.dc)$/ ld a,16/; s/^idle: jr idle$/idle: in a,(126)\n cp 100\n jr nz,idle\n in a,(220)\n and 16\n jr nz,idle\n ld a,(0c010h)\n ld (0c011h),a\nstay: jr stay/' \
    "$files/count-frames.asm" >early.asm
pasmo --bin --equ DELAY=1 early.asm game.sms
expect_count "$files/gpgx-press-30.bk2" 29
