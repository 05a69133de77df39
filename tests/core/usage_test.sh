#!/usr/bin/env bash
# Every command has help with an example, and wrong usage gets one line that says what to do.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

expect_exit 0 twinbeam --version
grep -Eqx 'twinbeam [0-9]+\.[0-9]+\.[0-9]+' stdout || fail "odd version: $(cat stdout)"

mapfile -t commands < <(twinbeam --help | awk '/^  [a-z]/ && $1 != "twinbeam" { print $1 }')
for command in fuzz replay minimize triage merge gate export confirm run quirks; do
    [[ " ${commands[*]} " == *" $command "* ]] || fail "--help lacks $command"
done
for command in "${commands[@]}" worker core-host manual; do
    expect_exit 0 twinbeam "$command" --help
    grep -A1 '^Example:' stdout | grep -q "twinbeam $command" || fail "$command has no example"
    expect_refusal '--bogus: unknown option' twinbeam "$command" --bogus
done

twinbeam help fuzz | cmp - <(twinbeam fuzz --help)
expect_exit 0 twinbeam fuzz self-check -j2 --runs 2 -o short
expect_text stderr '2 jobs'
[ -s short/campaign.json ] || fail "-o named no folder"

expect_refusal '-j: needs a value' twinbeam fuzz sms -j
expect_refusal '--time: options go after the command' twinbeam --time 5s fuzz sms
expect_refusal 'no command' twinbeam
expect_refusal 'fuzzz: unknown command' twinbeam fuzzz
expect_refusal 'fuzzz: unknown command' twinbeam help fuzzz
expect_refusal 'fuzz needs TARGET' twinbeam fuzz
expect_refusal 'b.json: one argument too many' twinbeam replay a.json b.json
expect_refusal '--seed: needs a value' twinbeam fuzz sms --seed
expect_refusal '--runs: "many" is not a whole number' twinbeam fuzz sms --runs many
expect_refusal '--json=1: takes no value' twinbeam fuzz sms --json=1
expect_refusal '--stride: does not apply' twinbeam fuzz sms --stride 23
expect_refusal 'game.sms: no such file or target' twinbeam fuzz game.sms
expect_refusal 'game.sms: no such file' env --ignore-signal=CHLD "$TWINBEAM" gate game.sms
expect_refusal 'a?[31m?b: no such file' twinbeam fuzz $'a\e[31m\nb'
[ ! -e twinbeam-out ] || fail "a refused campaign left a folder"
