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
    gate $ending 1
    [ "$(grep FAIL stdout | cut -d' ' -f2)" = freeze ] || fail "$ending: $(cat stdout)"
done
for ending in INTO_PADDING PAST_THE_ROM; do
    gate $ending 1
    [ "$(grep FAIL stdout | cut -d' ' -f2)" = wild-jump ] || fail "$ending: $(cat stdout)"
done
for ending in RESTARTS RESTART_READING; do
    gate $ending 2
    expect_text stderr 'restarts over and over'
done
for ending in IDLES IDLES_IN_A_LOOP POLLS THINKS RESETS_ON_BUTTON; do
    gate $ending 0
done
expect_exit 0 twinbeam gate RESETS_ON_BUTTON.sms --runs 6 --frames 260 --jobs 1

# A pair has no name for what happens on both its machines, and does not pass it either.
expect_exit 2 twinbeam fuzz HALTS.sms --pair sms2,pbc --runs 3 --frames 260 --json
expect_json stdout '.doubtful_runs == 3 and (.caution | test("in 3 of 3 runs it stops for good"))'
expect_exit 2 twinbeam merge twinbeam-out/HALTS.sms --out merged
jq -n '{format: "twinbeam-case", version: 1, target: {kind: "rom", names: ["HALTS.sms"], settings: {pair: "sms2,pbc"}},
    input: {frames: 100}}' >case.json
expect_exit 2 twinbeam replay case.json
expect_text stderr 'could not tell'
expect_exit 2 twinbeam minimize case.json
expect_exit 0 twinbeam replay case.json --target IDLES.sms

# Nor does it pass on a core, whose pictures are then the same as the other side's.
core=$BUILD_DIR/tests/test_core.so
for base in "" "$core"; do
    on_core=(--core "$core" ${base:+--base "$base"} --runs 1 --frames 100 --jobs 1)
    expect_exit 2 twinbeam gate HALTS.sms "${on_core[@]}"
    expect_text stderr 'stops for good'
    expect_exit 2 twinbeam gate INTO_PADDING.sms "${on_core[@]}"
    expect_text stderr 'runs wild'
    expect_exit 0 twinbeam gate IDLES.sms "${on_core[@]}"
done
expect_exit 2 twinbeam scorecard case.json --core "$core" --json
expect_json stdout '.agrees == 0 and .not_judged == 1'
