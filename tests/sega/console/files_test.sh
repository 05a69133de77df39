#!/usr/bin/env bash
# Every form of a ROM file gives the clean file's result, and whatever we cannot run is refused.
# shellcheck source=lib.sh
. "$SOURCE_DIR/tests/lib.sh"
vectors=$SOURCE_DIR/tests/sega/console/vectors

# poke FILE OFFSET BYTES, with printf's escapes.
poke() { printf '%b' "$3" | dd of="$1" bs=1 seek=$(($2)) conv=notrunc status=none; }
ram_starts() { [ "$(od -An -tx1 -N$((${#1} / 2)) ram | tr -d ' ')" = "$1" ] || fail "RAM is not $1"; }

# make_rom FILE KIB BYTES: a program at 0, and each bank's number at $2000 within it.
make_rom() {
    head -c $(($2 * 1024)) /dev/zero >"$1"
    poke "$1" 0 "$3"
    for ((bank = 0; bank < $2 / 16; bank++)); do poke "$1" "bank * 0x4000 + 0x2000" "\\x0$bank"; done
}

# pages_through LOW HIGH: chooses bank 3 by a write to that address, and copies $A000 to $C000.
pages_through() { printf %s "\\xf3\\x3e\\x03\\x32\\x$1\\x$2\\x3a\\x00\\xa0\\x32\\x00\\xc0\\x18\\xfe"; }

same_as_clean() {
    expect_exit 0 twinbeam run "$1" --frames 20 --json --dump-ram ram
    if ! cmp stdout clean.json || ! cmp ram clean.ram; then fail "$1 differs from the clean file"; fi
}

# Every form of one ROM: with Sega's header, and without it at an odd size.
head -c 3479 "$vectors/pic_tiles.sms" >odd.sms
poke odd.sms 0 '\x18\xfe'
for clean in "$vectors/mapper.sms" odd.sms; do
    rm -rf forms && mkdir -p forms/__MACOSX forms/folder
    cp "$clean" 'forms/Game (Europe) [!].SMS'
    cp "$clean" forms/folder/game.bin
    { head -c 512 /dev/zero && cat "$clean"; } >forms/copier.sms
    echo 'Press 1.' | tee forms/README.md >forms/__MACOSX/._game.sms
    (cd forms && zip -q one.zip Game* && zip -qr with-extras.ZIP folder README.md __MACOSX &&
        zip -q0 stored-copier.zip copier.sms)
    twinbeam run "$clean" --frames 20 --json --dump-ram clean.ram >clean.json
    for form in forms/*.{SMS,sms,zip,ZIP} forms/folder/game.bin; do same_as_clean "$form"; done
done
expect_json clean.json ".rom.crc32 == \"$(gzip -c odd.sms | tail -c 8 | od -An -tx4 -N4 | tr -d ' ')\""

# A ROM that merely has a copier's size keeps its first bytes.
make_rom plain.sms 16 '\xf3\x3e\x5a\x32\x00\xc0\x18\xfe'
head -c 512 /dev/zero >>plain.sms
expect_exit 0 twinbeam run plain.sms --frames 1 --dump-ram ram
ram_starts 5a

# An SDSC header, beside Sega's in each of its places. Its text stays text.
for place in 0x1ff0 0x3ff0 0x7ff0; do
    make_rom titled.sms 32 '\xf3\x18\xfe'
    poke titled.sms 0x100 'Bats\x1b[2J\0Ann\0'
    poke titled.sms "$place - 16" 'SDSC\x01\x20\0\0\0\0\x09\x01\x00\x01\xff\xffTMR SEGA'
    expect_exit 0 twinbeam run titled.sms --frames 1
    expect_text stdout 'Bats?[2J 1.20, by Ann'
done

# Codemasters' mapper: by its header, by what the program does, and by name.
make_rom codemasters.sms 64 "$(pages_through 00 80)"
cp codemasters.sms with-header.sms
poke with-header.sms 0x7fe0 '\x04\x01\x01\x93\x00\x00\x34\x12\xcc\xed'
for rom in with-header.sms codemasters.sms; do
    expect_exit 0 twinbeam run $rom --frames 1 --dump-ram ram --json
    expect_json stdout '.rom.mapper == "codemasters"'
    ram_starts 03
done
expect_exit 0 twinbeam run with-header.sms --frames 1 --dump-ram ram --mapper sega
ram_starts 02
expect_refusal '--mapper' twinbeam run codemasters.sms --mapper korean

# Mappers that we lack. A write through a null pointer is none of them.
make_rom korean.sms 128 "$(pages_through 00 a0)"
expect_refusal 'korean.sms: needs a Korean mapper' twinbeam run korean.sms
expect_exit 0 twinbeam run korean.sms --frames 1 --mapper sega
poke korean.sms 0 '\x18\xfe'
expect_refusal 'needs a Korean mapper' twinbeam run korean.sms
make_rom msx.sms 128 "$(pages_through 01 00)"
expect_refusal 'MSX mapper' twinbeam run msx.sms
make_rom 4pak.sms 128 "$(pages_through fe 3f)"
expect_refusal '4 PAK' twinbeam run 4pak.sms
make_rom careless.sms 128 '\xf3\x21\x00\x00\x36\x05\x18\xfe'
expect_exit 0 twinbeam run careless.sms --frames 1

# Other machines.
cp "$vectors/io_mem.sms" handheld.gg
expect_refusal 'Game Gear ROM (its name' twinbeam run handheld.gg
cp "$vectors/pic_tiles.sms" region.sms
poke region.sms 0x7fff '\x6c'
expect_refusal "Game Gear ROM (its header" twinbeam run region.sms
make_rom behaviour.sms 32 '\xf3\xdb\x00\xaf\xd3\xbf\x3e\xc0\xd3\xbf\x3e\xff\xd3\xbe\x3e\x0f\xd3\xbe\x18\xfe'
expect_refusal 'Game Gear ROM (it reads the Start button' twinbeam run behaviour.sms
# A header that is wrong in every way says nothing.
poke region.sms 0x7ffa '\0\0\0\0\0\x71'
expect_exit 0 twinbeam run region.sms --frames 1
make_rom sonic.bin 512 '\x00\xff\xfe\x00'
poke sonic.bin 0x100 'SEGA GENESIS'
expect_refusal 'Mega Drive' twinbeam run sonic.bin

# Bad files.
expect_refusal 'absent.sms: No such file' twinbeam run absent.sms
expect_refusal 'is a folder' twinbeam run forms
: >empty.sms
expect_refusal 'empty.sms: the ROM is empty' twinbeam run empty.sms
expect_refusal 'is text' twinbeam run "$vectors/mapper.asm"
gzip -c odd.sms >odd.sms.gz
expect_refusal 'gzip' twinbeam run odd.sms.gz
for size in 1 100; do
    head -c $size "$vectors/io_mem.sms" >cut.sms
    expect_refusal 'cut.sms: is truncated' twinbeam run cut.sms
done
make_rom one-bank.sms 16 '\xf3\xc3\x00\x50'
expect_refusal 'runs past the end of its 16384 bytes' twinbeam run one-bank.sms
head -c 32768 "$vectors/mapper.sms" >half.sms
poke half.sms 0x7ffa '\x34\x12\0\0\0\x4e'
expect_refusal 'header declares 65536' twinbeam run half.sms
truncate -s 5M huge.sms
expect_refusal 'huge.sms: too large' twinbeam run huge.sms
zip -q bomb.zip huge.sms
expect_refusal 'huge.sms is too large' twinbeam run bomb.zip
zip -q two.zip odd.sms plain.sms
expect_refusal 'several ROMs, such as odd.sms and plain.sms' twinbeam run two.zip
zip -q none.zip clean.json clean.ram
expect_refusal 'holds no .sms' twinbeam run none.zip
head -c 200 forms/one.zip >cut.zip
expect_refusal 'truncated or damaged zip' twinbeam run cut.zip
poke forms/stored-copier.zip 2000 'rot'
expect_refusal 'damaged' twinbeam run forms/stored-copier.zip
zip -q -P secret locked.zip odd.sms
expect_refusal 'unencrypted' twinbeam run locked.zip

# Bad options leave no file behind.
expect_refusal '--machine' twinbeam run odd.sms --machine sms3 --dump-ram never
expect_refusal '--frames' twinbeam run odd.sms --frames 0 --dump-ram never
expect_refusal 'cannot write' twinbeam run odd.sms --frames 1 --dump-frame no/such.png --dump-ram never
[ ! -e never ] || fail "a refused run wrote a file"

# A picture by any other name is a PNG, and PAL is another machine.
expect_exit 0 twinbeam run "$vectors/pic_224.sms" --frames 20 --pal --dump-frame frame.png
expect_text stdout 'PAL: frame 20 is 256x224'
[ "$(od -An -tx1 -j16 -N8 frame.png | tr -d ' ')" = 00000100000000e0 ] || fail "frame.png is not 256x224"

# A movie presses the buttons.
make_rom pad.sms 16 '\xf3\xdb\xdc\x32\x00\xc0\x18\xf9'
printf '%s\r\n' 'LogKey:#P1 Up|P1 B1|' '|..|' '|.1|' >'Input Log.txt'
zip -q play.bk2 'Input Log.txt'
expect_exit 0 twinbeam run pad.sms --play play.bk2 --dump-ram ram
ram_starts ef
