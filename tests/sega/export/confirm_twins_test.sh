#!/usr/bin/env bash
# The findings that need no Genesis, on MAME itself.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
PATH=$PATH:/usr/games command -v mame >/dev/null || skip "mame is not installed"

# check SOURCE SYMBOL ROW...: each row is "machine = what it agrees with".
check() {
    "$SOURCE_DIR/scripts/assemble-cartridge" "$SOURCE_DIR/tests/sega/rom/$1.asm" game.sms --equ "$2"
    jq -n '{format: "twinbeam-case", version: 1, target: {kind: "rom", names: ["game.sms"]},
        input: {frames: 260, presses: [{frame: 60, length: 30, buttons: "left"}]}}' >case.json
    expect_exit 1 twinbeam confirm case.json --json
    expect_json stdout "[.emulators[] | .machine + \" = \" + .agrees_with] == $(jq -n '$ARGS.positional' --args "${@:3}")"
}

sms2='Master System 2'
check consoles/hurt-by-sms1-mask FIXED=0 "$sms2 = $sms2" 'Master System 1 = Master System 1'
check consoles/mega-drive-pad FIXED=0 "$sms2 = $sms2" "$sms2, 3-button pads = console with 3-button pads"
check consoles/pal-only-wait FIXED=0 "$sms2 = $sms2" "$sms2, 50 Hz = console at 50 Hz"
check everywhere UNBALANCED "$sms2 = $sms2"
check consoles/game-gear-stereo-port FIXED=0 "$sms2 = $sms2"

# MAME would take this one for another kind of cartridge. It has no twin, and plays as side A.
expect_exit 1 twinbeam confirm "$SOURCE_DIR/tests/platformer/plays/race.json" --json
expect_json stdout "[.emulators[].agrees_with] == [\"$sms2\"] and .sides[1] == \"twin that keeps the address\""
