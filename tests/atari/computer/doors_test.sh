#!/usr/bin/env bash
# Titles, menus and passwords are got past, or else the answer is "could not tell".
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/computer/lib.sh"

# search STATUS DOOR FAULT [OPTION...]
search() {
    compile game.prg "-DDOOR=$2" "-DFAULT=$3" "$SOURCE_DIR/tests/atari/computer/lobby.c"
    rm -rf out
    expect_exit "$1" twinbeam fuzz game.prg --runs 2 --frames 100 --fuzzer random --out out "${@:4}"
}

for door in secret_word level_code two_menus mouse_menu; do
    echo "It gets past $door."
    search 0 $door 0 --json
    expect_json stdout '.survey | .steered_by == "the joystick" and .longest_play > 100'
done

echo "A key that only a later screen wants is found."
search 1 key_after_a_level 1 --fuzzer libfuzzer --runs 300 --until crash-exception

echo "A busy title and a menu that cannot be left are no pass, and a demo is."
search 2 locked_title 0
expect_text stderr "never gets past a loader or a screen that waits"
search 2 locked_menu 0
expect_text stderr "what seems to be a menu"
search 0 demo 0
