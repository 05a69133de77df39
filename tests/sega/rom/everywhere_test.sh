#!/usr/bin/env bash
# Faults that no pair of consoles shows each give one finding, and what looks like them gives none.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

# check NAME FINDING [TEXT [INPUT]]: FINDING is "severity id", or empty.
check() {
    echo "$1"
    "$SOURCE_DIR/scripts/assemble-cartridge" "$SOURCE_DIR/tests/sega/rom/everywhere.asm" "$1.sms" --equ "$1"
    jq -n --arg rom "$1.sms" --argjson input "${4:-{\}}" '{format: "twinbeam-case", version: 1,
        target: {kind: "rom", names: [$rom]}, input: ({frames: 260} + $input)}' >case.json
    expect_exit "$([[ $2 = bug* ]] && echo 1 || echo 0)" twinbeam replay case.json --json
    expect_json stdout "[.findings[] | .severity + \" \" + .id] | join(\", \") == \"$2\""
    expect_text stdout "${3:-findings}"
}

left='{"presses": [{"frame": 60, "length": 30, "buttons": "left"}]}'
# shellcheck disable=SC2016 # a hexadecimal number
dirty='{"power_on": {"ram": "$40"}}'

check PAST_THE_TABLE 'bug wild-jump' '(dispatch) jumps through a pointer'
check UNBALANCED 'bug wild-jump' '(leak) returns to'
check NEVER_COPIED 'bug wild-jump' '(caller) jumps to'
check ENDLESS 'bug stack-overflow' 'recursion with no end'
check FORGOTTEN_EI 'bug freeze' '(wait_more), with interrupts off'
check GIVES_UP 'note freeze' '(given_up)' "$left"
check LATE_AT_50_HZ 'bug frame-rate' 'quite another at 60 Hz'
check POLLS_THRICE 'bug genesis-pad' '6-button' "$left"
check UNSET_COUNT 'bug ram:DFE8' '(state)' "$dirty"
check RANDOM_SEED 'note ram:DFE8' 'their random numbers come from what RAM holds' "$dirty"
check UNSET_CLOCK 'bug unset-local' '(tick+3) reads'
check UNSET_PHASE_AND_PLACE 'bug unset-local'
check COUNTS_THE_WAIT 'note ram:DFE8-DFE9' 'their random numbers' "$(jq -n "$left + $dirty")"
for sound in BLANKS_OVER_A_SPRITE UNSET_PHASE NAMES_THE_RATE COPIES_CODE WAITS_FOR_PAUSE KNOWS_THE_PAD GIVES_UP; do
    check $sound ''
done
check KNOWS_THE_PAD '' findings "$left"
