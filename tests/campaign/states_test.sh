#!/usr/bin/env bash
# The gate, recheck and triage agree on a finding's state, and no mark is lost.
# shellcheck source=tests/campaign/lib.sh
. "$SOURCE_DIR/tests/campaign/lib.sh"

# triage STATUS STATES: the same with the campaign named, and with all folders.
triage() {
    local folder got
    for folder in twinbeam-out/a.toy twinbeam-out; do
        expect_exit "$1" twinbeam triage $folder --json
        got=$(jq -r '[.findings[], .fixed[] | .id + ":" + .state] | join(" ")' stdout)
        [ "$got" = "$2" ] || fail "line ${BASH_LINENO[0]}: triage $folder says '$got', not '$2'"
    done
}

mark() { expect_exit 0 twinbeam mark twinbeam-out/a.toy/findings/seven "$1" --reason 'Seen to'; }

echo seven >a.toy
expect_exit 1 twinbeam fuzz a.toy --fuzzer random --runs 300
triage 1 seven:new
for reason in '' ' ' $'\t' WHY "'WHY'" ' WHY '; do
    expect_refusal --reason twinbeam mark twinbeam-out/a.toy/findings/seven fixed --reason "$reason"
    expect_refusal --reason twinbeam triage --mark seven --as fixed --reason "$reason"
done
expect_refusal --gone twinbeam mark twinbeam-out/a.toy/findings/seven accepted --gone --reason 'Why not'
[ ! -e twinbeam-known ] || fail "a refused mark left a folder"

mark fixed
triage 0 seven:fixed
expect_exit 1 twinbeam gate a.toy
triage 1 seven:returned

# A damaged gate beside the campaign is named, and is not listed as a second campaign.
cp twinbeam-out/a.toy.gate/campaign.json whole.json
truncate -s 20 twinbeam-out/a.toy.gate/campaign.json
expect_exit 2 twinbeam triage twinbeam-out/a.toy --json
expect_json stdout '(.findings + .fixed | length) == 1'
expect_text stderr a.toy.gate/campaign.json
mv whole.json twinbeam-out/a.toy.gate/campaign.json

echo 'seven 2' >a.toy
expect_exit 1 twinbeam gate a.toy
triage 1 seven:returned

mark accepted
triage 0 seven:accepted
echo sound >a.toy
expect_exit 1 twinbeam gate a.toy
triage 1 seven:vanished
mark fixed
triage 0 seven:fixed
expect_exit 0 twinbeam recheck twinbeam-out/a.toy
triage 0 seven:fixed
expect_json stdout '.findings == [] and (.fixed | length) == 1'

# The campaign is now later than the gate, even on a build that it has had before.
echo seven >a.toy
expect_exit 1 twinbeam recheck twinbeam-out/a.toy --json
expect_json stdout '.rechecked[0].outcome == "returned"'
triage 1 seven:returned
rm -r twinbeam-known
triage 1 seven:returned

# Marks made at the same moment all last.
for n in $(seq 13); do
    jq --arg id "fault-$n" '.expected.finding.id = $id' twinbeam-out/a.toy/findings/seven/case.json >"$n.json"
done
for n in $(seq 13); do twinbeam mark "$n.json" accepted --reason "Number $n" --known together >/dev/null & done
wait
for n in $(seq 13); do
    expect_json "together/fault-$n/mark.json" ".reason == \"Number $n\""
    expect_json "together/fault-$n/case.json" ".expected.finding.id == \"fault-$n\""
done
