#!/usr/bin/env bash
# Plays the platformer under a virtual display. The window's title is the only clock.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
[ -x "$BUILD_DIR/twinbeam-play" ] || skip "twinbeam was built without SDL2"
hash Xvfb xdotool 2>/dev/null || skip "it needs xvfb and xdotool"
cp "$SOURCE_DIR"/tests/platformer/clean.{sms,noi} .
! ldd "$TWINBEAM" | grep 'libSDL\|libX11' || fail "twinbeam itself needs a display library"

unset DISPLAY WAYLAND_DISPLAY
export SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
export ASAN_OPTIONS=detect_leaks=0 # the display's libraries keep what they allocate
expect_refusal "play needs a desktop" twinbeam play clean.sms
expect_refusal "only a game" twinbeam play sms
expect_refusal "ends in .json" twinbeam play clean.sms -o play.bk2

cleanup() { kill "${player:-}" "${display:-}" 2>/dev/null || true; }
mkfifo number
Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 800x600x24 3>number 2>/dev/null &
display=$!
DISPLAY=:$(head -n 1 number)
export DISPLAY

game=(clean.sms --hold lives=7)
start() {
    "$TWINBEAM" play "${game[@]}" --json "$@" >played.json 2>stderr &
    player=$!
    window=$(timeout 120 xdotool search --sync --onlyvisible --name "${game[0]}") || fail "no window: $(cat stderr)"
    xdotool windowfocus --sync "$window"
}
seconds() { xdotool getwindowname "$window" | awk -F' - |:' '{ print $2 * 60 + $3 }'; }
until_second() { while [ "$(seconds)" -lt "$1" ]; do sleep 0.05; done; }
until_stopped() { until [[ $(xdotool getwindowname "$window") = *stopped* ]]; do sleep 0.05; done; }

expect_same_frames() {
    local case last frames frame
    case=$(jq -r .case played.json) last=$(jq .frames played.json)
    frames=$(seq -s , 50 47 "$last"),$last
    for frame in ${frames//,/ }; do
        twinbeam run clean.sms --play "$case" --frames "$frame" --json
    done >ran.json
    jq -s 'map(.picture_hash)' ran.json >hashes.json
    expect_json hashes.json ". == $(jq -c "[.picture_hashes[($frames) - 1]]" played.json)"
}

# Start the game, go left, think better of it, and go right instead.
start
xdotool keydown Tab && until_second 4 && xdotool keyup Tab key z
until_second $(($(seconds) + 2))
xdotool keydown Tab && until_second $(($(seconds) + 2)) && xdotool keyup Tab
turned=$(seconds)
xdotool keydown Left && until_second $((turned + 2)) && xdotool key p && until_stopped
xdotool keyup Left
while [ "$(seconds)" -ge "$turned" ]; do
    before=$(seconds)
    xdotool key BackSpace
    while [ "$(seconds)" = "$before" ]; do sleep 0.05; done
done
xdotool keydown Right key p && until_second $((turned + 2)) && xdotool key Escape keyup Right
wait "$player" || fail "play failed: $(cat stderr)"

first=twinbeam-plays/clean.sms/play-1.json
expect_json $first '[.input.presses[].buttons] | unique == ["1", "right"]'
expect_json played.json '.picture_hashes | unique | length > 20'
expect_same_frames

# Go on from there. Ending the program saves too, and under a new name.
start --after $first
until_second $(($(seconds) + 1))
kill -TERM "$player"
wait "$player" || fail "play failed: $(cat stderr)"
expect_json played.json "(.case | endswith(\"play-2.json\")) and .frames > $(jq .input.frames $first)"
expect_same_frames

expect_exit 0 twinbeam fuzz clean.sms --from twinbeam-plays/clean.sms --fuzzer random --runs 1

# A floppy gets the keyboard and the mouse. This one crashes at Escape.
# shellcheck source=tests/atari/lib.sh
. "$SOURCE_DIR/tests/atari/lib.sh"
assemble game.prg '1: gemdos #7; cmp.b #27,d0; bne 1b; illegal'
m68k-linux-gnu-as -m68000 --defsym AUTO=1 "$SOURCE_DIR/tests/atari/emulators/disk.s" -o disk.o
m68k-linux-gnu-objcopy -O binary disk.o game.st
game=(game.st)
start -o floppy.json
for keys in F7 Right Control_R "F11 Right" p Escape; do
    # shellcheck disable=SC2086
    xdotool keydown Next key $keys && until_second $(($(seconds) + 1))
done
xdotool mousemove --window "$window" 100 100 && until_second $(($(seconds) + 1))
xdotool mousedown 1 && until_second $(($(seconds) + 1))
xdotool mouseup 1 keyup Next key F12
wait "$player" || fail "play failed: $(cat stderr)"
expect_json floppy.json '["f7", "right", "fire", "cursor-right", "p", "mouse-left", "left-button"] -
    [.input.presses[].buttons | split("+")[]] == []'
expect_exit 1 twinbeam replay floppy.json
expect_text stdout crash-illegal-instruction
