#!/usr/bin/env bash
# A comparison that never got to the game does not pass.
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/emulators/lib.sh"

exact=(--tick flipped --joystick stick)

# search STATUS OPTION...: of game.prg.
search() {
    rm -rf out
    expect_exit "$1" twinbeam fuzz game.prg --fuzzer random --runs 1 --out out "${@:2}"
}

echo "A loading screen, or a still title, compared by VBL."
slider game.prg STILL
search 2 --ticks 50
expect_text stderr 'the picture stands still'

echo "A title that moves, and ticks, until a key is pressed."
slider game.prg DEMO SPACE_STARTS
search 2 "${exact[@]}" --ticks 12
expect_text stderr 'waits for a key'

echo "A demo takes no input, or quits at a key, and waits for nothing."
for kind in DEMO SPACE_QUITS; do
    slider game.prg DEMO $kind
    search 0 "${exact[@]}" --ticks 12
done

echo "Nor does a scroller that a key only steers."
slider game.prg DEMO SPACE_STARTS SWEEPS
search 0 "${exact[@]}" --ticks 12

echo "A game that goes out of step."
slider game.prg SLOW
search 2 --ticks 60
expect_text stderr 'went out of step'
expect_no_hatari_left
