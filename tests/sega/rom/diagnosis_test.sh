#!/usr/bin/env bash
# Each small faulty game gets the right causes, severity and trail.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

# fuzz_fault NAME STATUS OPTION...: leaves the result in NAME.json and its bugs' ids in NAME.bugs.
# These games show only their backdrop, with the display off, so with no bug the status is 2.
fuzz_fault() {
    local name=$1 status=$2
    shift 2
    "$SOURCE_DIR/scripts/assemble-cartridge" "$SOURCE_DIR/tests/sega/rom/faults.asm" "$name.sms" --equ "$name"
    expect_exit "$status" twinbeam fuzz "$name.sms" --pair sms2,pbc --seed 1 --frames 260 --json --out "$name" "$@"
    mv stdout "$name.json"
    jq -c '[.findings[] | select(.severity == "bug") | .id]' "$name.json" >"$name.bugs"
}

# replay_bug NAME: leaves the first bug's replay in stdout.
replay_bug() {
    expect_exit 1 twinbeam replay --json \
        "$(jq -r '[.findings[] | select(.severity == "bug")][0].case' "$1.json")"
    expect_json stdout '.reproduced and .hashes_match'
}

fuzz_fault NO_FAULT 2 --runs 20
expect_json NO_FAULT.json '.findings == []'

fuzz_fault SIGNATURE 1 --runs 100
expect_json SIGNATURE.bugs '. == ["ram:C100+ram:C101+ram:C102+ram:C103"]'
replay_bug SIGNATURE
expect_json stdout '.findings[0] | .size.bytes == 4 and (.causes | length) == 4'
expect_json stdout '.findings[0].story.facts | .bytes[3].symbol == "signature+3"
    and .source.symbol == "check_letter+1" and .parting.symbol == "check_letter+2"'

fuzz_fault JUNK_ROW 1 --runs 20
expect_json JUNK_ROW.bugs '. == ["ram:C204-C20B"]'
replay_bug JUNK_ROW
expect_json stdout '.findings[0] | .size.bytes == 1 and .size.frames > 180 and .alias == "ram:table+4"'

fuzz_fault RECORDS_ARRAY 1 --runs 20
expect_json RECORDS_ARRAY.bugs '. == ["ram:C300-C343"]'

fuzz_fault WILD_CALL 1 --runs 3 --fuzzer random
expect_json WILD_CALL.json 'any(.findings[]; .causes[0] == "ram:C400" and .symptom == "crash")'

fuzz_fault SAVED_GAME 1 --runs 10
expect_json SAVED_GAME.bugs '. == ["cartridge-ram:0010"]'

fuzz_fault ENTROPY 2 --runs 20
expect_json ENTROPY.json '[.findings[] | [.id, .symptom]] | sort
    == [["ram:C500", "random"], ["refresh-seed", "random"]]'

fuzz_fault RANDOM_SQUARE 2 --runs 12
expect_json RANDOM_SQUARE.json 'any(.findings[]; .id == "ram:C500" and .symptom == "random")'

fuzz_fault LATE_START 2 --runs 30
expect_json LATE_START.json '.findings == []'

fuzz_fault DEEP_MENU 1 --runs 3000 --until ram:C601
replay_bug DEEP_MENU
expect_json stdout '.findings[0].size.presses <= 6'

echo "A code of eight presses is followed a press at a time."
"$SOURCE_DIR/scripts/assemble-cartridge" "$SOURCE_DIR/bench/faults/game.asm" code.sms --equ DIRTY_SOUND_TEST
expect_exit 1 twinbeam fuzz code.sms --seed 1 --runs 1500 --until ram:C130 --out code --json
expect_json stdout 'any(.findings[]; .id == "ram:C130" and .size.presses <= 8)'

echo "A build that dies at once is not called clean."
{ printf '\xF3\x76' && head -c 32766 /dev/zero; } >dead.sms
expect_exit 2 twinbeam gate dead.sms --pair sms2,pbc --runs 1 --frames 60
expect_text stderr 'never turns the display on'
expect_exit 2 twinbeam fuzz dead.sms --pair sms2,pbc --runs 1 --frames 60 --json
expect_json stdout '.caution | test("display")'
