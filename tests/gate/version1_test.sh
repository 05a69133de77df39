#!/usr/bin/env bash
# Campaigns, marks and cases of version 1 that hold no evidence open whole, resume and gate.
# Never regenerate version1/.
# shellcheck source=tests/gate/lib.sh
. "$SOURCE_DIR/tests/gate/lib.sh"

restore() {
    start_afresh
    cp -r "$SOURCE_DIR/tests/gate/version1/." .
}

restore
expect_exit 0 twinbeam triage --json
expect_json stdout '[.findings[] | [.id, .state, .mark.reason]] | sort == [
    ["buffer-fold", "accepted", "Hidden by the border"],
    ["mode5", "fixed", "The level no longer asks for Mode 5"],
    ["overflow-display-off", "new", null], ["ram:C104", "accepted", "Only the logo shows it"]]'
expect_exit 1 twinbeam replay twinbeam-known/game.sms/mode5 --json
expect_json stdout '.reproduced'
# The header is a new check, and junk while the game starts is no longer a note.
gate 1 'header=new mode5=returned ram:C104=vanished' --junit gate.xml
expect_json stdout '.checks[] | select(.id == "ram:C104").passed'
expect_text gate.xml '"ram:C104"><system-out>It was accepted, and twinbeam no longer finds it in the same build'
expect_exit 0 twinbeam gate ring.c -D FAULT=1 --runs 20 --json
expect_json stdout '[.checks[] | [.id, .outcome]] == [["buffer-fold", "accepted"]]'

# Resuming on the same build gives the cases their evidence.
expect_exit 1 twinbeam fuzz game.sms --fuzzer random --runs 3 --json
expect_text stderr 'after 2 runs'
expect_json stdout '[.findings[] | select(.id == "mode5") | [.new, .count > 0]] == [[false, true]]'
expect_exit 1 twinbeam fuzz ring.c -D FAULT=1 --fuzzer random --runs 20 --json
expect_json stdout '[.findings[] | [.id, .new]] == [["buffer-fold", false]]'
stages FAULT=2 EARLY=1 FIX=1 LOGO=90
expect_exit 1 twinbeam recheck twinbeam-out/game.sms --json
expect_json stdout '.rechecked[] | select(.id == "mode5").outcome == "fixed"'

# With the old build gone, a live bug is still found, and a case that misses its way proves nothing.
restore
rm -r twinbeam-known/game.sms/ram-bonus
stages FAULT=2 LOGO=200 PAD_A=5
gate 1 mode5=returned
stages FAULT=2 START=53
gate 2 mode5=unreached
recheck 2 mode5=unreached
