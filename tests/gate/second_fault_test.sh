#!/usr/bin/env bash
# Accepting a finding accepts the fault that was shown: not its id, and not in another program.
# shellcheck source=tests/gate/lib.sh
. "$SOURCE_DIR/tests/gate/lib.sh"
compare_one_pair

# The gate's search gets to the second fault through a case that was marked for something else.
stages FAULT=2
fuzz_stages
mark mode5 accepted
jq '.input.frames = 600' twinbeam-known/game.sms/mode5/case.json >longer.json
mv longer.json twinbeam-known/game.sms/mode5/case.json
stages FAULT=2 PAD_B=33 LOGO=70
gate 0 mode5=accepted
stages FAULT=2 PAD_B=33 LOGO=70 SECOND=1
gate 1 'mode5.2=new mode5=accepted'
settle command
stages FAULT=2 SECOND=1
gate 0 'mode5=accepted mode5.2=accepted'
stages FAULT=2 SECOND=1 FIX=1
gate 1 'mode5=vanished mode5.2=accepted'

# In a campaign the first keeps the plain id, and each keeps its own when the other is fixed.
start_afresh
stages FAULT=2 SECOND=1
fuzz_stages
expect_json stdout '[.findings[] | select(.severity == "bug").id] == ["mode5", "mode5.2"]'
stages FAULT=2 SECOND=1 FIX=1 PAD_A=9
recheck 1 'mode5=fixed mode5.2=remains>mode5.2'
stages FAULT=2 SECOND=1 PAD_A=20
recheck 1 'mode5.2=remains>mode5.2 mode5=returned>mode5'

# Two games of one name, and one folder of marks.
start_afresh
mkdir first second
(cd first && stages FAULT=2 && fuzz_stages)
(cd second && build twice BUGA=1 BUGB=0 && cp "$SOURCE_DIR/tests/gate/twice-a.json" a.json &&
    expect_exit 1 twinbeam minimize a.json -o a.json)
outcomes='[.checks[] | select(.outcome != "note") | .id + "=" + .outcome]'
for state in accepted fixed; do
    expect_exit 0 twinbeam mark first/twinbeam-out/game.sms/findings/mode5 $state --reason 'Seen to'
    expect_exit 0 twinbeam gate second/game.sms --runs 1 --json
    expect_json stdout "$outcomes == [] and .foreign_cases == 1"
done
expect_exit 0 twinbeam mark second/a.json accepted --reason 'Seen to'
expect_exit 0 twinbeam gate second/game.sms --runs 1 --json
expect_json stdout "$outcomes"' == ["mode5=accepted"]'
expect_exit 1 twinbeam gate first/game.sms --runs 1 --json
expect_json stdout "$outcomes"' == ["mode5=returned"]'

# Another game in the same place is neither excused nor called fixed.
rm -r twinbeam-known
expect_exit 0 twinbeam mark second/a.json fixed --reason 'Seen to'
cp "$SOURCE_DIR/tests/platformer/clean.sms" second/game.sms
rm second/game.sym
expect_exit 2 twinbeam gate second/game.sms --runs 1
expect_text stdout 'little in common'
