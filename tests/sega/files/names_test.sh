#!/usr/bin/env bash
# Each toolchain's file gives the right names and lines, beside the ROM or named with --symbols.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
files=$SOURCE_DIR/tests/sega/files

# replay_ram ROM: with junk in its unset variable.
replay_ram() {
    jq -n --arg rom "$1" '{format: "twinbeam-case", version: 1, input: {frames: 185, power_on: {ram: 255}},
        target: {kind: "rom", names: [$rom], settings: {pair: "sms2,pbc", frames: 185}}}' >junk.json
    expect_exit 1 twinbeam replay junk.json --json
    expect_json stdout '[.findings[].alias] | any(. == "ram:last_var" or . == "ram:_last_var")'
}

replay_ram "$files/wla-big-bank.sms"
expect_text stdout '(paint+11)'
expect_text stdout 'wlalink -S -A -i'
! grep -q title_music stdout || fail "a name from another bank"
replay_ram "$files/z88dk-debug.sms"
expect_text stdout '(_paint+11, main.c:16)'
! grep -q _LINE_ stdout || fail "a line's marker is taken for a name"

echo "An ELF file, in another folder."
mkdir build
cp "$files/z88dk-debug.sms" game.sms
seq -f 'line %g of it;' 20 >paint.c
cat >paint.s <<'END'
    .file 1 "paint.c"
    .text
    .type draw, @function
draw: .loc 1 11
    nop; nop; nop
    .loc 1 12
    nop; nop; nop; nop; nop; nop
    .size draw, . - draw
    .bss
    .skip 2
last_var: .skip 1
END
m68k-linux-gnu-as paint.s -o paint.o
m68k-linux-gnu-ld -N -e 0 -Ttext=0x28000 -Tbss=0xC000 paint.o -o build/other.elf --no-warn-rwx-segments
expect_exit 1 twinbeam fuzz game.sms --symbols build/other.elf --pair sms2,pbc --fuzzer random --runs 6 --frames 185 --json
found=$(jq -r '.findings[] | select(.alias == "ram:last_var").case' stdout)
expect_exit 1 twinbeam replay "$found"
expect_text stdout '(draw+11, paint.c:12)'
expect_text stdout '> draw at paint.c:12  | line 12 of it;'

echo "The file goes with one build."
expect_exit 1 twinbeam replay "$found" --target game.sms
! grep -q draw stdout || fail "another build got the case's symbols"
expect_exit 1 twinbeam replay "$found" --symbols "$files/z88dk-debug.map"
expect_text stdout '(_paint+11'
expect_text stdout 'Reproduced ram:C002'
expect_exit 0 twinbeam mark "$found" fixed --reason 'It is not'
expect_exit 1 twinbeam gate game.sms --symbols "$files/z88dk-debug.map" --runs 1 --frames 1 --jobs 1 --pair sms2,pbc --json
expect_json stdout '[.checks[] | select(.id | startswith("ram:C002")).outcome] == ["returned"]'
expect_exit 1 twinbeam fuzz game.sms --pair sms2,pbc --fuzzer random --runs 7 --frames 185 --jobs 1

head -c 200 build/other.elf >cut.elf
expect_refusal 'cut short' twinbeam replay "$found" --symbols cut.elf
expect_refusal 'object file' twinbeam replay "$found" --symbols paint.o
expect_refusal 'holds no symbols' twinbeam replay "$found" --symbols paint.c
expect_refusal 'absent.sym' twinbeam fuzz game.sms --symbols absent.sym
