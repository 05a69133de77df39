#!/usr/bin/env bash
# A game's findings as a patch and as a movie.
# shellcheck source=tests/sega/export/lib.sh
. "$SOURCE_DIR/tests/sega/export/lib.sh"
cases=$SOURCE_DIR/corpus/alf

# apply_patch PATCH FILE
apply_patch() {
    local at=5 offset length
    [ "$(head -c 5 "$1")$(tail -c 3 "$1")" = PATCHEOF ] || fail "$1 is no IPS patch"
    while [ $((at + 3)) -lt "$(wc -c <"$1")" ]; do
        read -ra head < <(od -An -tu1 -j $at -N 5 "$1")
        offset=$((head[0] << 16 | head[1] << 8 | head[2])) length=$((head[3] << 8 | head[4]))
        dd if="$1" of="$2" skip=$((at + 5)) seek=$offset count=$length conv=notrunc status=none \
            iflag=skip_bytes,count_bytes oflag=seek_bytes
        at=$((at + 5 + length))
    done
}

hero_dead=0x$(awk '$2 == "hero_dead" { print substr($1, 5) }' "$BUILD_DIR/share/twinbeam/alf.sym")
dies_on() {
    twinbeam run "$1" --machine "$2" --frames 300 --dump-ram ram >/dev/null 2>&1
    byte_at ram "$hero_dead"
}

cp "$BUILD_DIR/share/twinbeam/alf.sms" game.sms
[ "$(dies_on game.sms pbc)" = 0 ] || fail "the demo dies unpatched"
expect_exit 0 twinbeam export "$cases/demo-death.json" -o demo.ips
apply_patch demo.ips game.sms
[ "$(dies_on game.sms sms2)$(dies_on game.sms pbc)" = 01 ] || fail "the patch does not plant the death"
expect_refusal "unpatched" twinbeam export "$cases/bat-death.json" -o bat.ips
expect_refusal "with .bk2" twinbeam export "$cases/bat-death.json" -o bat.sms

# Video memory is planted too: a fill by code, and noise from a bank of its own.
"$SOURCE_DIR/tests/sega/rom/sdcc-game/build.sh" orchard.sms -DFIX_ZOOM -DFIX_INITIALISER
for fill in 0xFF:32768 random:5:65536; do
    jq -n --arg fill "${fill%:*}" '{format: "twinbeam-case", version: 1,
        target: {kind: "rom", names: ["orchard.sms"]}, input: {frames: 300, power_on: {vram: $fill}}}' >vram.json
    expect_exit 0 twinbeam export vram.json -o vram.ips
    cp orchard.sms patched.sms
    apply_patch vram.ips patched.sms
    [ "$(wc -c <patched.sms)" = "${fill##*:}" ] || fail "the size for $fill"
    twinbeam run patched.sms --machine sms2 --frames 40 --dump-frame dirty.rgb6 >/dev/null 2>&1
    red=$(head -c 2048 dirty.rgb6 | tr -cd '\3' | wc -c) grass=$(byte_at dirty.rgb6 $((190 * 256)))
    [ "$((red > 100))/$grass" = 1/8 ] || fail "$fill: the game should run under a dirty sky"
done

# This header's size code has the BIOS sum the first 8 KiB alone, less 16 bytes.
cp "$SOURCE_DIR/tests/sega/export/size-code-a.sms" small.sms
jq -n '{format: "twinbeam-case", version: 1, target: {kind: "rom", names: ["small.sms"]},
    input: {frames: 300, power_on: {ram: "0xFF"}}}' >small.json
expect_exit 0 twinbeam export small.json -o small.ips
apply_patch small.ips small.sms
cmp -s small.sms "$SOURCE_DIR/tests/sega/export/size-code-a.sms" && fail "the patch is empty"
sum=$(od -An -v -tu1 -w1 -N $((0x1FF0)) small.sms | awk '{ sum += $1 } END { print sum % 65536 }')
[ $(($(byte_at small.sms 0x7FFB) << 8 | $(byte_at small.sms 0x7FFA))) = "$sum" ] || fail "the checksum"

# Once a finding is fixed, its case still makes a patch to try the fix with, and shrinks to no other.
jq '.target.hash = "1" | .expected.finding = {id: "mode5", severity: "bug", causes: ["mode5"],
    symptom: "video-mode", frame: 1}' vram.json >fixed.json
expect_exit 0 twinbeam export fixed.json -o fixed.ips
expect_text stderr 'mode5 no longer shows'
[ -s fixed.ips ] || fail "no patch for a fixed finding"
expect_exit 2 twinbeam minimize fixed.json
expect_text stderr 'no longer shows mode5'

# The movie, as a campaign's only input, shows the death again.
expect_exit 0 twinbeam export "$cases/bat-death.json" -o bat.bk2
expect_exit 1 twinbeam fuzz alf --from bat.bk2 --fuzzer random --runs 1 --out out --json
expect_json stdout '.findings[] | select(.id == "mask-collision") | .severity == "bug"'
