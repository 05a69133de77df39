#!/usr/bin/env bash
# Call stacks lead to the author's own line, and --trace shows both sides' values.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
platformer=$SOURCE_DIR/tests/platformer

# expect_function BUILD: a stack has the faulty function, with a line of game.c and its text.
expect_function() {
    local function frame
    function=$(jq -r --arg rom "$1.sms" '.[$rom].function' "$platformer/expected.json")
    expect_exit 1 twinbeam replay "$platformer/plays/$1.json" --json
    frame=$(jq -c --arg name "$function" 'first(.findings[] | select(.severity == "bug")
        | .story.stacks[].frames[] | select(.function == $name and .file == "game.c"))' stdout)
    [ -n "$frame" ] || fail "$1: no stack has $function: $(jq -c '.findings[].story.stacks' stdout)"
    [ "$(jq -r .text <<<"$frame")" = \
        "$(sed -n "$(jq .line <<<"$frame")s/^ *//p" "$platformer/game.c")" ] || fail "$1: $frame"
}

builds=$(jq -er 'with_entries(select(.value.function)) | keys[]' "$platformer/expected.json")
for build in $builds; do
    expect_function "${build%.sms}"
done

expect_exit 1 twinbeam replay "$platformer/plays/zoom1.json"
grep -q 'show_screen at game.c:195 (jumped) *| command(mode);' stdout || fail "no tail jump: $(cat stdout)"
! grep -q 'instructions around' stdout || fail "a trace that nobody asked for"

echo "A library's frames are passed over, and sources are found from a build folder."
mkdir -p project/src project/build
cat >library.s <<'END'
    .area _CODE
_SMS_set::
    out (0xBF),a
    ld a,#0x81
    out (0xBF),a
    ret
END
sed 's/^void show_screen/void SMS_set(u8 value);\n&/; s|^    command(mode);|    SMS_set(mode); /* mine */|' \
    "$platformer/game.c" >project/src/my-game.c
grep -q mine project/src/my-game.c || fail "the edit did not apply"
sdasz80 -o library.rel library.s
sdasz80 -o crt0.rel "$platformer/crt0.s"
sdcc -mz80 --debug -DZOOM1 --max-allocs-per-node 100 -I "$platformer" -c project/src/my-game.c -o game.rel
sdcc -mz80 --debug --no-std-crt0 --nostdlib --code-loc 0x100 --data-loc 0xC100 crt0.rel game.rel \
    library.rel -o project/build/game.ihx
makebin -S -s 32768 project/build/game.ihx game.sms
for symbols in noi map cdb; do
    expect_exit 1 twinbeam replay "$platformer/plays/zoom1.json" --target game.sms \
        --symbols "project/build/game.$symbols"
    grep -q '> show_screen at my-game.c:[0-9]* (jumped) *| SMS_set(mode); /\* mine' stdout || fail "$(cat stdout)"
done
expect_exit 1 twinbeam replay "$platformer/plays/zoom1.json" --target game.sms
expect_text stdout 'sdcc --debug'

echo "The trace."
expect_exit 1 twinbeam replay "$SOURCE_DIR/corpus/alf/bat-death.json" --trace
expect_text stdout 'The symptom is in check_bats'
# shellcheck disable=SC2016 # these are hexadecimal numbers
grep -A1 '> 00:.*in a,($BF) .*Master System 2: port $BF=$88' stdout |
    grep -q 'Power Base Converter: port $BF=$A8' || fail "no values for the read: $(cat stdout)"
expect_text stdout 'On the Power Base Converter alone:'
expect_exit 1 twinbeam replay "$SOURCE_DIR/corpus/sms/mask-collision.json" --trace
expect_text stdout 'There is no trace'
