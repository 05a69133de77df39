#!/usr/bin/env bash
# The example game: one play shows the faulty build's ghost, and nothing in the fixed build.
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/emulators/lib.sh"

ln -s "$SOURCE_DIR" source # make cannot take a path with spaces
make -s -f source/examples/atari-game/Makefile

write_case faulty.prg '{}' random right+fire:32
expect_findings 1 "bug:unexplained-edge"
expect_json stdout '.findings[0].story.facts | .exact and .area.x + .area.width == 320'
expect_findings 0 "" --target fixed.prg

echo "Its flip shows the right screen, however near the VBL it is called."
m68k-linux-gnu-as -m68000 source/examples/atari-game/start.s -o start.o
m68k-linux-gnu-as -m68000 source/tests/atari/emulators/late_flip.s -o late_flip.o
link_program late.prg start.o late_flip.o
write_case late.prg '{}' zeros none:70
expect_findings 0 ""
