#!/usr/bin/env bash
# Programs and floppies under a real TOS. TWINBEAM_TOS names an image, such as EmuTOS's.
source "$SOURCE_DIR/tests/lib.sh"
[ -n "${TWINBEAM_TOS:-}" ] || skip "set TWINBEAM_TOS to a TOS image"
source "$SOURCE_DIR/tests/atari/emulators/lib.sh"

tos="\"tos\": \"$TWINBEAM_TOS\""
exact="{$tos, \"tick\": \"flipped\", \"joystick\": \"stick\"}"

# floppy OUT.st [SYMBOL=VALUE...]
floppy() {
    local symbol defines=()
    for symbol in "${@:2}"; do defines+=(--defsym "$symbol"); done
    m68k-linux-gnu-as -m68000 "${defines[@]}" "$SOURCE_DIR/tests/atari/emulators/disk.s" -o disk.o
    m68k-linux-gnu-objcopy -O binary disk.o "$1"
}

slider "a long name.tos" XBIOS PROBE SLOW
write_case "a long name.tos" "$exact" random right:12
expect_findings 0 ""
expect_json stdout '.frame_pairs == 12'

for ending in CRASH:crash-bus-error QUIT:exit; do
    slider game.prg "${ending%:*}"
    write_case game.prg "$exact" zeros right:8
    expect_findings 1 "bug:${ending#*:}"
done

slider game.prg SPOT
floppy desktop.st
floppy auto.st AUTO=1
hmsa auto.st >/dev/null || [ -s auto.msa ] || fail "hmsa made no image" # it may exit with 1 on success
for disk in desktop.st auto.msa; do
    write_case $disk "$exact" ones right:4 none:12
    expect_findings 1 "bug:unexplained-picture"
done

floppy boot.st BOOT=1 SUM=0
sum=$(od -An -v -N512 -tu2 --endian=big -w2 boot.st | awk '{ sum += $1 } END { print sum }')
floppy boot.st BOOT=1 SUM=$(((0x1234 - sum) & 0xffff))
write_case boot.st "{$tos}" random none:5
expect_findings 1 "bug:crash-bus-error"

echo "A boot sector that returns goes on to the program."
floppy guarded.st RETURNS=1 SUM=0
sum=$(od -An -v -N512 -tu2 --endian=big -w2 guarded.st | awk '{ sum += $1 } END { print sum }')
floppy guarded.st RETURNS=1 SUM=$(((0x1234 - sum) & 0xffff))
write_case guarded.st "$exact" zeros right:4 none:12
expect_findings 1 "bug:unexplained-picture"
expect_no_hatari_left
