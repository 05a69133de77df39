#!/usr/bin/env bash
# A search that is stopped ends in order, and does not pass for a clean one.
# shellcheck source=tests/campaign/lib.sh
. "$SOURCE_DIR/tests/campaign/lib.sh"

command='' reader=''
cleanup() { kill -9 "$command" "$reader" 2>/dev/null || true; }

# finish STATUS
finish() {
    local status=0
    wait "$command" 2>/dev/null || status=$?
    command=
    [ "$status" = "$1" ] || fail "it ended with $status, not $1: $(cat log)"
}

has_run() { jq -e '.searches[0].runs > 0' "$1/campaign.json" >/dev/null 2>&1; }

echo sound >sound.toy
for signal in INT TERM; do
    "$TWINBEAM" fuzz sound.toy --fuzzer random --time 1h --out $signal --json >result 2>log &
    command=$!
    await has_run $signal
    kill -$signal "$command"
    finish 2
    expect_json result '.runs > 0 and (.caution | test("stopped before its budget"))'
done
expect_exit 2 twinbeam merge TERM --out merged
expect_exit 0 twinbeam fuzz sound.toy --fuzzer random --runs $(($(jq .runs result) + 10)) --out TERM

echo "Ctrl-C ends tee first, so the summary meets a broken pipe."
echo seven >seven.toy
mkfifo pipe
for outcome in seven:1 sound:2; do
    name=${outcome%:*}
    tee log <pipe >/dev/null &
    reader=$!
    "$TWINBEAM" fuzz "$name.toy" --time 1h --out "$name" >pipe 2>&1 &
    command=$!
    await has_run "$name"
    [ "$name" = sound ] || await grep -q '^found' log
    kill "$reader"
    wait "$reader" || true
    reader=
    kill -INT "$command" 2>/dev/null || true
    finish "${outcome#*:}"
    expect_json "$name/campaign.json" .finished
done

echo "Harm that is seen in time is reported, however long it takes to name."
echo seven slow >slow.toy
expect_exit 1 twinbeam fuzz slow.toy --fuzzer random --seed 2 --jobs 1 --time 2s --out slow --json
expect_json stdout '.findings[0] | .id == "seven" and .first_run > 0'

echo "A gate that is killed leaves no earlier report."
expect_exit 0 twinbeam gate sound.toy --junit gate.xml
"$TWINBEAM" gate sound.toy --runs 1000000000 --jobs 1 --out gate --junit gate.xml >result 2>log &
command=$!
await has_run gate
kill -9 "$command"
finish 137
[ ! -e gate.xml ] || fail "the earlier report is still there"
