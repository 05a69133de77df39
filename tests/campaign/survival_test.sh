#!/usr/bin/env bash
# Nothing that was announced is lost, whatever ends a campaign or its workers.
# shellcheck source=tests/campaign/lib.sh
. "$SOURCE_DIR/tests/campaign/lib.sh"

campaign=
cleanup() { [ -z "$campaign" ] || kill -9 "$campaign" 2>/dev/null || true; }

# start ARGUMENTS...: in the background, and until it has said that it is under way.
start() {
    : >log
    "$TWINBEAM" fuzz "$@" >result 2>log &
    campaign=$!
    await grep -q 'against\|twinbeam: ' log
}

# finish STATUS
finish() {
    local status=0
    wait "$campaign" 2>/dev/null || status=$?
    campaign=
    [ "$status" = "$1" ] || fail "the campaign ended with $status, not $1: $(cat log)"
}

has_workers() { [ "$(descendants "$campaign" | wc -l)" -ge "$1" ]; }

# 255 findings keep it writing, so that most kills come in the middle of that.
echo many >many.toy
fuzzers=(libfuzzer random both)
RANDOM=1
: >announced
for round in $(seq 30); do
    start many.toy --out killed --jobs 2 --time 1h --seed "$round" --fuzzer "${fuzzers[round % 3]}"
    [ $((round % 5)) != 0 ] || await grep -q '^found' log
    sleep "0.0$((RANDOM % 10))$((RANDOM % 10))"
    mapfile -t workers < <(descendants "$campaign")
    kill -9 "$campaign"
    finish 137
    await gone "${workers[@]}"
    announced_cases log >>announced
    while read -r case; do
        [ -s "$case" ] || fail "kill $round lost $case"
    done <announced
    # The last one is the likeliest to be torn.
    [ ! -s announced ] || expect_whole "$(tail -n 1 announced)"
    # Always leave some to be found.
    if [ "$(wc -l <announced)" -gt 100 ] && [ "$round" != 30 ]; then
        expect_exit 1 twinbeam recheck killed
        expect_text stdout '0 fixed'
        rm -r killed/findings
        : >announced
    fi
done
[ -z "$(sort announced | uniq -d)" ] || fail "a finding was announced twice"
expect_exit 1 twinbeam recheck killed
expect_text stdout '0 fixed'
expect_exit 1 twinbeam fuzz many.toy --out killed --runs 10 --seed 99 --json
expect_json stdout 'all(.findings[]; .new)' # no summary has shown them yet
[ -z "$(find killed -name '.draft*' -o -name .twinbeam-work)" ] || fail "drafts were left behind"

# A disk that fills up, in a mount namespace where the system allows one.
fill_a_real_disk() {
    mount -t tmpfs -o size=400k twinbeam disk
    "$TWINBEAM" fuzz many.toy --out disk/out --jobs 2 --time 1h >result 2>log || echo $? >status
    cp -a disk/out full
}
expect_full_disk() {
    expect_text log 'free space'
    mapfile -t cases < <(announced_cases log | sed 's|^disk/out|full|')
    [ "${#cases[@]}" -gt 0 ] || fail "nothing was announced before the disk filled"
    expect_whole "${cases[@]:0:12}" "${cases[-1]}"
    expect_exit 1 twinbeam fuzz many.toy --out full --runs 20 --seed 2 --json
    expect_json stdout ".findings | length >= ${#cases[@]}"
    rm -r full
}
mkdir disk
if unshare -rm mount -t tmpfs twinbeam disk 2>/dev/null; then
    export -f fill_a_real_disk
    TWINBEAM=$TWINBEAM unshare -rm bash -c fill_a_real_disk
    [ "$(cat status)" = 2 ] || fail "a full disk did not give exit status 2"
    expect_full_disk
fi
# And a limit on file sizes, which anybody can set. The log is a pipe, which it does not touch.
mkfifo pipe
: >log # now, or the wait below may see the lines of the last campaign
cat pipe >log &
reader=$!
"$TWINBEAM" fuzz many.toy --out full --jobs 2 --time 1h >result 2>pipe &
campaign=$!
await grep -q '^found' log
prlimit --pid "$campaign" --fsize=100
finish 2
wait "$reader"
expect_full_disk

# One folder, one campaign. Ctrl-C ends it with a summary.
echo seven teens common >few.toy
start few.toy --out shared --time 1h
await grep -q '^found' log
expect_refusal 'in use' twinbeam fuzz few.toy --out shared
kill -INT "$campaign"
finish 1
expect_text result 'new finding'

# A worker that is killed is replaced, and its run is done again.
start few.toy --out wounded --fuzzer random --runs 100000000 --jobs 2 --json
await grep -q '^found' log
await has_workers 2
kill -9 "$(descendants "$campaign" | head -n 1)"
await grep -q 'starting it again' log
kill -INT "$campaign"
finish 1
expect_json result '.restarts == 1 and .lost_inputs == 0'
expect_exit 1 twinbeam fuzz few.toy --out whole --fuzzer random --runs "$(jq .runs result)" --json
[ "$(jq -c '[.findings[] | [.id, .input_hash, .first_run]]' result)" = \
    "$(jq -c '[.findings[] | [.id, .input_hash, .first_run]]' stdout)" ] || fail "runs were lost"

# An input that kills its worker is set aside, and such a search does not pass for clean.
echo fatal >fatal.toy
jq '.input.numbers = "2a"' shared/findings/seven/case.json >fatal.json
for fuzzer in random libfuzzer afl; do
    expect_exit 2 twinbeam fuzz fatal.toy --out "$fuzzer" --fuzzer "$fuzzer" --runs 40 \
        --from fatal.json --json
    expect_json stdout '.runs == 40 and .lost_inputs == 1'
    expect_json "$fuzzer/lost/0.json" '.input.numbers | ascii_downcase == "2a"'
done

echo breaks >breaks.toy
expect_exit 2 twinbeam fuzz breaks.toy --runs 100000
expect_text stderr 'the toy broke'
