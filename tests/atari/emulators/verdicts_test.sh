#!/usr/bin/env bash
# Runs single plays of small programs on Hatari, and checks what is made of each.
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/emulators/lib.sh"

places='"tick": "flipped", "joystick": "stick"'
exact="{$places}"

echo "A correct program that leans on every difference between the machines is clean."
slider right.prg SLOW TITLE PROBE FINE
write_case right.prg "$exact" random right:9 left+fire:9 none:4
expect_findings 0 ""
expect_json stdout '.frame_pairs == 22'

echo "An inexact comparison of it goes out of step: no bug, and no pass."
slider slow.prg SLOW
write_case slow.prg '{"tick": "flipped"}' zeros right:7 left:5 none:3 right:11 left:2 right:9 none:12
expect_findings 2 "note:out-of-step-inexact"
write_case slow.prg '{}' zeros none:170
expect_findings 2 "note:out-of-step-inexact"

echo "A wrong picture is found by tick, through the keyboard port, and by VBL."
slider spot.prg SPOT
write_case spot.prg "$exact" zeros right:4 none:12
expect_findings 1 "bug:unexplained-picture"
expect_json stdout '.findings[0] | .frame == 4 and .story.facts ==
    {area: {x: 160, y: 150, width: 8, height: 1}, exact: true, repeats: true}'
write_case spot.prg '{"tick": "flipped"}' zeros right:20
expect_findings 1 "bug:unexplained-picture-inexact"
write_case spot.prg '{}' zeros none:10 right:60
expect_findings 1 "bug:unexplained-picture-inexact"

echo "What blinks adds up, and a bug takes ten ticks unless --lasting says otherwise."
cp "$SOURCE_DIR/tests/atari/emulators/blinking.prg" .
write_case blinking.prg "$exact" zeros none:25
expect_findings 1 "bug:unexplained-picture"
write_case blinking.prg "{$places, \"lasting\": 20}" zeros none:22
expect_findings 0 "note:flicker"

echo "Junk in free RAM is named as the cause."
slider uncleared.prg UNCLEARED
write_case uncleared.prg "$exact" random none:12
expect_findings 1 "bug:ram-picture"

echo "A declared guard excuses hidden sprites, and its variable removes the difference."
slider hides.prg HIDES
write_case hides.prg "$exact" zeros none:12
expect_findings 1 "bug:unexplained-edge"
write_case hides.prg "{$places, \"guard\": 16}" zeros none:12
expect_findings 0 "note:guard"
write_case hides.prg "{$places, \"guard\": 25}" zeros none:12
expect_findings 1 "bug:unexplained-edge"
write_case hides.prg "{$places, \"guard\": 16, \"guard-variable\": \"guard\"}" zeros none:12
expect_findings 0 ""

echo "A side that crashes, hangs or quits is a bug."
for ending in CRASH:crash-bus-error HANG:hang SLEEP:hang QUIT:exit; do
    slider ends.prg "${ending%:*}"
    write_case ends.prg "$exact" zeros right:8
    expect_findings 1 "bug:${ending#*:}"
    [ "${ending%:*}" != CRASH ] || expect_text stdout 'Atari STf: the program crashes (bus-error)'
    [ "${ending%:*}" != CRASH ] || expect_text stdout 'fault+$'
done

echo "What does not repeat is labelled. This Hatari swaps in a mended program after four runs."
slider sound.prg SPOT MENDED
mkdir bin
cat >bin/hatari <<END
#!/bin/sh
echo >>"$PWD/runs"
[ "\$(wc -l <"$PWD/runs")" -le 4 ] || cp "$PWD/sound.prg" drive/TWINBEAM.PRG
exec $(command -v hatari) "\$@"
END
chmod +x bin/hatari
write_case spot.prg "$exact" zeros right:4 none:12
PATH=$PWD/bin:$PATH expect_findings 0 "note:unexplained-picture-unrepeatable"

expect_no_hatari_left
[ -z "$(ls tmp)" ] || fail "folders are left behind: $(ls tmp)"
