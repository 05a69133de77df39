#!/usr/bin/env bash
# A build that dies on both machines does not pass; one that idles does.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

# gate ENDING STATUS
gate() {
    "$SOURCE_DIR/scripts/assemble-cartridge" "$SOURCE_DIR/tests/sega/rom/dead.asm" "$1.sms" --equ "$1"
    expect_exit "$2" twinbeam gate "$1.sms" --runs 1 --frames 260 --jobs 1
}

for ending in HALTS SPINS COUNTS NO_SUCH_LINE UNWOKEN STORM; do
    gate $ending 2
    expect_text stderr 'stops for good on both machines'
done
for ending in RESTARTS RESTART_READING INTO_PADDING; do
    gate $ending 2
    expect_text stderr 'restarts over and over'
done
gate PAST_THE_ROM 2
expect_text stderr 'runs into empty memory'
for ending in IDLES IDLES_IN_A_LOOP POLLS THINKS RESETS_ON_BUTTON; do
    gate $ending 0
done
expect_exit 0 twinbeam gate RESETS_ON_BUTTON.sms --runs 6 --frames 260 --jobs 1

expect_exit 2 twinbeam fuzz HALTS.sms --runs 3 --frames 260 --json
expect_json stdout '.doubtful_runs == 3 and (.caution | test("in 3 of 3 runs it stops for good"))'
expect_exit 2 twinbeam merge twinbeam-out/HALTS.sms --out merged
jq -n '{format: "twinbeam-case", version: 1, target: {kind: "rom", names: ["HALTS.sms"]},
    input: {frames: 100}}' >case.json
expect_exit 2 twinbeam replay case.json
expect_text stderr 'could not tell'
expect_exit 2 twinbeam minimize case.json
expect_exit 0 twinbeam replay case.json --target IDLES.sms
