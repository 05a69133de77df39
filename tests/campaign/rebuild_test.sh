#!/usr/bin/env bash
# A worker that starts after a rebuild runs the build that the campaign began on.
# shellcheck source=tests/campaign/lib.sh
. "$SOURCE_DIR/tests/campaign/lib.sh"

campaign=
cleanup() { [ -z "$campaign" ] || kill -9 "$campaign" 2>/dev/null || true; }

runs() { jq '.searches[0].runs' out/campaign.json 2>/dev/null || echo 0; }
has_passed() { [ "$(runs)" -gt "$1" ] || gone "$campaign"; }

# rebuild_during FILE NEW_FILE OPTION...: leaves the output in result and log.
rebuild_during() {
    rm -rf out
    "$TWINBEAM" fuzz "$1" --fuzzer random --time 1h --out out --json "${@:3}" >result 2>log &
    campaign=$!
    await has_passed 0
    cp "$2" "$1"
    kill -9 "$(descendants "$campaign" | head -n 1)"
    await grep -q 'starting it again' log
    await has_passed $(($(runs) + 30))
    kill -INT "$campaign" 2>/dev/null || true
    wait "$campaign" || true
    campaign=
}

echo "A target that cannot keep to its build ends the campaign."
echo sound >game.toy
echo seven >new.toy
rebuild_during game.toy new.toy
expect_text log 'was rebuilt during the campaign'
[ ! -e out/findings/seven ] || fail "two builds were mixed"

TWINBEAM=$BUILD_DIR/twinbeam

# expect_old_build FILE NEW_FILE OPTION...: only the new one has a bug, and 30 runs show it.
expect_old_build() {
    rebuild_during "$@"
    expect_json result '.restarts == 1 and all(.findings[]; .severity == "note")'
    expect_text log 'all this is about the build from before'
    expect_exit 1 twinbeam fuzz "$1" --fuzzer random --runs 30 --until any --out "new $1" "${@:3}"
}

assemble() { "$SOURCE_DIR/scripts/assemble-cartridge" "$SOURCE_DIR/tests/sega/rom/faults.asm" "$@"; }
assemble game.sms --equ NO_FAULT
assemble new.sms --equ SAVED_GAME
expect_old_build game.sms new.sms --frames 260

echo "A scroller is not compiled again."
cp "$SOURCE_DIR/examples/scroller/engine.c" engine.c
echo '#error half edited' >new.c
rebuild_during engine.c new.c
expect_json result '.restarts == 1'
expect_text log 'all this is about the build from before'
