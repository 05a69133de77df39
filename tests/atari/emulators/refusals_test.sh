#!/usr/bin/env bash
# Programs and options that cannot be compared are refused, with what to do about it.
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/emulators/lib.sh"

refused() { expect_refusal "$1" twinbeam fuzz "${@:2}" --runs 1 --out out; }

slider game.prg
slider xbios.prg XBIOS
head -c 100 game.prg >cut.prg
echo 'move.w d0,d1 ; a source file, by mistake' >text.prg
printf '\x0e\x0f\x00\x09\x00\x01\x00\x00\x00\x4f' >cut.msa
{ printf '\x12\x34' && head -c 510 /dev/zero; } >boots.st

refused "shorter than its header says" cut.prg
refused "not an Atari program" text.prg
refused "incomplete MSA" cut.msa
refused "emutos.sourceforge.io" boots.st --by-vbl
gzip -k boots.st
refused "a disk needs TOS to boot" boots.st.gz --by-vbl
cp cut.prg cut.app
refused "shorter than its header says" cut.app --by-vbl
refused "emutos.sourceforge.io" xbios.prg --by-vbl
refused "not a TOS image" game.prg --tos text.prg
{ printf '\x60\x2e\x01\x62' && head -c 262140 /dev/zero; } >ste.img
refused "TOS 1.62 does not run on an STf" game.prg --tos ste.img
refused '"flopped" is no symbol' game.prg --tick flopped
refused "is odd" game.prg --tick flipped+1
refused "past the end" game.prg --joystick 0x10000
refused "does not reach its tick" game.prg --tick set_base+2
refused "contradicts --tick" game.prg --tick flipped --by-vbl
refused "is for --base" game.prg --machine stf
refused "give --guard too" game.prg --guard-variable guard
refused "use --base" game.prg xbios.prg
expect_refusal "package hatari" env PATH=/nowhere "$TWINBEAM" fuzz game.prg --by-vbl --out out
write_case game.prg '{}' zeros left+right:3
expect_refusal "joystick[0].hold" twinbeam replay case.json
expect_no_hatari_left
