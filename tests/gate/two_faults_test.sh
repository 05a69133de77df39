#!/usr/bin/env bash
# Accepting one race, or one overflow of the stack, does not accept the next.
# shellcheck source=tests/gate/lib.sh
. "$SOURCE_DIR/tests/gate/lib.sh"

# check CAUSE RACES SHARED_SITE FIRST_TEXT SECOND_TEXT
check() {
    local known=twinbeam-known/game.sms/$1/case.json
    start_afresh
    build two-faults "RACES=$2" FIRST=1 SECOND=1 PADDING=0
    expect_exit 1 twinbeam fuzz game.sms --fuzzer random --runs 1 --frames 400 --jobs 1 --json
    expect_json stdout "[.findings[].id] == [\"$1\", \"$1.2\"]"
    expect_exit 1 twinbeam replay "twinbeam-out/game.sms/findings/$1"
    expect_text stdout "$4"
    expect_exit 1 twinbeam replay "twinbeam-out/game.sms/findings/$1.2"
    expect_text stdout "$5"

    start_afresh
    build two-faults "RACES=$2" FIRST=1 SECOND=0 PADDING=0
    expect_exit 1 twinbeam fuzz game.sms --fuzzer random --runs 1 --frames 400 --jobs 1
    mark "$1" accepted
    for site in own "$3"; do
        [ "$site" = own ] || jq --arg site "$site" '.expected.finding.site = $site' "$known" >stored.json
        [ "$site" = own ] || mv stored.json "$known"
        build two-faults "RACES=$2" FIRST=1 SECOND=0 PADDING=0
        gate 0 "$1=accepted" --frames 400
        build two-faults "RACES=$2" FIRST=1 SECOND=0 PADDING=9
        gate 0 "$1=accepted" --frames 400
        build two-faults "RACES=$2" FIRST=1 SECOND=1 PADDING=9
        gate 1 "$1.2=new $1=accepted" --frames 400
    done
}

check interrupt-race 1 interrupt-handler '(first)' '(second)'
check stack-overflow 0 stack '(first) holds' '(descend) holds'
