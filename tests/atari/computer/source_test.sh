#!/usr/bin/env bash
# From a finding to the author's line: call stacks, symbol files and traces.
# shellcheck disable=SC2016 # a dollar marks a hexadecimal number
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/computer/lib.sh"

# expect_stack ROLE 'FUNCTION ...' TEXT: the text is that of the leading frame's line.
expect_stack() {
    expect_json stdout ".findings[0].story.stacks[] | select(.role == \"$1\") |
        ([.frames[].function] | join(\" \") == \"$2\") and (.frames[.lead].text | contains(\"$3\"))"
}

echo "A ghost's cause is the write, or the start of the blit."
canyon full.prg FAULT=1 BUFFERS=3 BLITTER=1 SAVES=1
strip_program full.prg >game.prg
write_case game.prg 230 100:4:f3 110:200:cursor-right
expect_exit 1 twinbeam replay case.json
expect_text stdout "For source lines, compile with"
expect_exit 1 twinbeam replay case.json --symbols full.elf --json
expect_stack cause "copy erase_birds main" "IO16(0x8a3c) = 0xc000;"
expect_json stdout '.findings[0].site | startswith("text+")'

cat >game.c <<'END'
__asm__(".section .text.start; bra.w main; .text");
int size = 4, done;
__attribute__((noipa)) void put(short *place) { *place = 1; }
__attribute__((noipa)) void draw(int x) { put((short *)(0x70000 + x)); }
int main(void)
{
    const int junk = *(volatile int *)0x80000;
    draw(JUNK ? junk != 0 : size - 1);
    for (;;)
        done++;
}
END

echo "An ELF file beside the program is found, and a tail jump stays in the stack."
compile full.prg -O2 -DJUNK=0 game.c
strip_program full.prg >game.prg
cp full.elf game.elf
write_case game.prg 5
expect_exit 1 twinbeam replay case.json --json
expect_stack symptom "put draw main" "*place = 1;"
expect_json stdout '.findings[0].story.stacks[0].frames | .[1].left_by == "jump" and .[2].line == 8'
expect_exit 1 twinbeam replay case.json --trace
expect_text stdout "put at game.c:3"
grep -q '> text+0x.*move.w #$1,(a0)' stdout || fail "the trace lacks the write: $(cat stdout)"

echo "A file of another build gives no names."
compile full.prg -O2 -DJUNK=1 game.c
strip_program full.prg >game.prg
write_case game.prg 80
expect_exit 1 twinbeam replay case.json --json
expect_json stdout '[.findings[0].story.stacks[].frames[].function] | unique == [null]'
expect_refusal "its code is not that of game.prg" twinbeam replay case.json --symbols game.elf
expect_refusal "name an ELF file" twinbeam replay case.json --symbols game.c

echo "Junk has a cause and a symptom, and a trace with the values of both sides."
expect_exit 1 twinbeam replay case.json --symbols full.elf --json
expect_stack cause main "const int junk"
expect_stack symptom "put draw main" "*place = 1;"
expect_exit 1 twinbeam replay case.json --symbols full.prg --trace
expect_text stdout 'with zeros: $080000=$00000000'

echo "A mintelf program holds its own lines."
compile full.prg -O2 -mpcrel -DJUNK=0 -Wl,-N,-Ttext=0x58 game.c
m68k-linux-gnu-as -o inside.o <<'END'
.word 0x601a; .long end - text, 0, 0, 0; .ascii "ELF("; .long 0; .word 1
text: bra.w code; .org 40
.incbin "full.elf", 0, 52; .org 0x74
code: .incbin "full.elf", 0x74
end:
END
m68k-linux-gnu-objcopy -O binary inside.o inside.prg
write_case inside.prg 5
expect_exit 1 twinbeam replay case.json --json
expect_stack symptom "put draw main" "*place = 1;"
