#!/usr/bin/env bash
# A case that no longer gets to its fault proves nothing, until its author settles it.
# shellcheck source=tests/gate/lib.sh
. "$SOURCE_DIR/tests/gate/lib.sh"
compare_one_pair

stages FAULT=2
fuzz_stages
mark mode5 fixed
cp -r twinbeam-known marks

# The title now wants up, left and both buttons at once.
stages FAULT=2 START=53
gate 2 mode5=unreached --junit gate.xml
expect_json stdout '.passed == false'
expect_text gate.xml '<error type="unreached"'
cp stdout unreached.json
triage 2 mode5=unreached
recheck 2 mode5=unreached
triage 2 mode5=unreached twinbeam-out/game.sms
expect_exit 2 twinbeam fuzz game.sms --fuzzer random --runs 1
expect_exit 2 twinbeam merge twinbeam-out/game.sms --out merged
[ -s merged/unreached/mode5/case.json ] || fail "merge lost an unreached finding"
# The path that fuzz printed still names the finding.
expect_exit 2 twinbeam replay twinbeam-out/game.sms/findings/mode5/case.json
expect_text stderr 'no longer gets to where its fault was'

play play.json 300 1@80
expect_refusal 'never runs the code' twinbeam mark twinbeam-known/game.sms/mode5 fixed --play play.json --reason Mended
play play.json 300 up+left+1+2@80 down@130 2@150
cp unreached.json stdout
settle play_command
gate 1 mode5=returned
stages FAULT=2 START=53 FIX=1 LOGO=200 PAD_B=7
gate 0 mode5=fixed
recheck 0 mode5=fixed
triage 0 mode5=fixed

# A failure outranks it.
rm -r twinbeam-known && cp -r marks twinbeam-known
stages FAULT=2 START=53 EARLY=1
gate 1 'ram:C104=new mode5=unreached' --runs 4

# The level is cut out, and its author says so.
stages FAULT=2 NO_LEVEL=1
gate 2 mode5=unreached
settle command
gate 0 mode5=fixed
recheck 0 ''
stages FAULT=2
gate 1 mode5=returned
