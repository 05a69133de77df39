#!/usr/bin/env bash
# Crashes, freezes, junk in RAM, STe-only programs, and what cannot be told.
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/computer/lib.sh"

picture='move.l 0x44e.w,a3; move.w #7999,d3; 7: move.l d3,(a3)+; dbra d3,7b'
# animate FRAMES: changes every line of the picture, 65,536 times if that is 0.
animate() {
    echo "move.w #$1-1,d4; 8: xbios #37; move.l 0x44e.w,a3; move.w #199,d3
          9: addq.w #1,(a3); lea 160(a3),a3; dbra d3,9b; dbra d4,8b"
}
ask='move.l 0x5a0.w,d0; beq 5f; move.l d0,a0; 4: cmp.l #0x5f4d4348,(a0); addq.l #8,a0; bne 4b; 5:'
# Branches to 3 on an STf, without asking.
on_stf='cmp.b #0xff,0xffff820f.w; beq 3f'
blitter='tst.b 0xffff8a3c.w'

# expect CODE STATUS IDS [OPTION...]
expect() {
    assemble game.prg "super; $1"
    write_case game.prg 300
    expect_findings "${@:2}"
}

# search STATUS [OPTION...]
search() {
    rm -rf out
    expect_exit "$1" twinbeam fuzz game.prg --runs 2 --frames 100 --fuzzer random --out out "${@:2}"
}

echo "A crash is a bug, and an exception that the program handles is not."
expect "$picture; move.w d0,0x1001" 1 crash-address-error
expect "vector 0x10.w,1f; illegal; 1: $(animate 0)" 0 ""

echo "A freeze is a loop that nothing can end."
expect "$picture; lea 2f(pc),a0; 1: tst.w (a0); beq 1b; 2: .word 0" 1 freeze
expect_text stdout "which no interrupt handler changes"
expect "$picture; $(animate 200)" 1 freeze
expect "$picture; 1: cmp.l #1400,0x466.w; bne 1b; $(animate 0)" 0 ""
expect "$picture; 1: cmp.b #0x62,0xfffffc02.w; bne 1b; $(animate 0)" 0 ""
expect "$picture" 0 ""

echo "Junk in free RAM counts when it does harm."
expect "$picture; move.l 0x80000,d0; $(animate 0)" 0 ""
expect "$picture; tst.l 0x80000; beq 1f; illegal; 1: $(animate 0)" 1 ram-crash
expect_text stdout "reads \$080000"
show_junk="move.l 0x44e.w,a0; move.l 0x80000,8(a0); $(animate 0)"
expect "$show_junk" 1 ram-picture
search 0 --clean-ram
expect "lea 0xffff8240.w,a0; moveq #7,d0; 1: clr.l (a0)+; dbra d0,1b; $show_junk" 0 ""

echo "A program that cannot start on an STf is checked as an STe alone."
for ending in "$blitter:bus error" "gemdos #0:it quit" "bra .:no picture"; do
    assemble game.prg "super; $on_stf; $picture; $(animate 0); 3: ${ending%:*}"
    search 0
    expect_text stdout "checked as an STe alone"
    expect_text stdout "${ending#*:}"
done
search 1 --both-machines

echo "Unless it asked first and then crashed or hung, or crashed in another way or later."
expect "$ask; $on_stf; $picture; $(animate 0); 3: gemdos #0" 0 ""
expect "$ask; $blitter; $picture; $(animate 0)" 1 crash-bus-error
expect "$ask; $on_stf; $picture; $(animate 0); 3:" 1 freeze
expect "$ask; $on_stf; $picture; 3:" 1 freeze
expect_json stdout '.findings[0].story.facts.machine == "STf"'
expect "$on_stf; $picture; $(animate 0); 3: illegal" 1 crash-illegal-instruction
expect "$picture; $(animate 5); $blitter; $(animate 0)" 1 crash-bus-error
expect_json stdout '.findings[0].story.facts.machine == "STf"'

echo "A variable that is set goes on from its value, and one that is held keeps it."
assemble game.prg "bra.w 1f; 2: .word 0; 1: super; lea 2b(pc),a2; move.w #1,(a2); $picture
    addq.w #1,(a2); cmp.w #8,(a2); bne 3f; illegal; 3: $(animate 0)"
write_case game.prg 20
for hint in set:7:crash-illegal-instruction hold:7: hold:8:crash-illegal-instruction; do
    IFS=: read -r key value id <<<"$hint"
    jq ".target.settings = {$key: [\"4:2=$value\"]}" case.json >hinted.json && mv hinted.json case.json
    expect_findings $((${#id} > 0)) "$id"
done

echo "What the stand-in lacks, a missing file, a loader and a wait are no pass."
assemble game.prg "super; $picture; $(animate 20); .word 0xa007"
search 2
expect_text stderr "Line-A call \$A007"
assemble game.prg "text a1,\"LEVEL.DAT\"; gemdos #61, a1, w, #0; move.l d0,a0; jmp (a0)"
search 2
expect_text stderr "it needs LEVEL.DAT"
assemble game.prg "super; $picture; moveq #39,d7; 1: xbios #37; tst.w 0xc76.w; dbra d7,1b; illegal"
search 2
expect_text stderr "private RAM at \$0C76"
expect "$picture; tst.w 0xc76.w; illegal" 1 crash-illegal-instruction
assemble game.prg "super; $picture; 1: gemdos #7; cmp.b #200,d0; bne 1b; $(animate 0)"
search 2
expect_text stderr "never gets past"
assemble game.prg "super; $picture; 1: xbios #37; move.l 0x44e.w,a0; addq.w #1,(a0); bra 1b"
search 2
expect_text stderr "never gets past"
