#!/usr/bin/env bash
# What the three fuzzers find, and that it repeats.
# shellcheck source=tests/campaign/lib.sh
. "$SOURCE_DIR/tests/campaign/lib.sh"

# fuzz NAME ARGUMENTS...: finds a bug, and leaves the folder NAME and the result NAME.json.
fuzz() {
    expect_exit 1 twinbeam fuzz --out "$1" --json "${@:2}"
    mv stdout "$1.json"
}

echo seven teens blink common rare >mixed.toy
fuzz one mixed.toy --fuzzer random --runs 20000
expect_json one.json '.runs == 20000 and .frame_pairs >= 20000 and .ungrouped > 0'
# A frequent unexplained fault hides no rarer one, and a note gives way to a bug of the same cause.
expect_json one.json '[.findings[] | select(.causes == ["unexplained"])] | length == 2'
expect_json one.json '.findings[] | select(.id == "blink") | .severity == "bug" and .size.numbers == 2'
# An input has 4.5 numbers on average, so about 1 in 57 holds a seven.
expect_json one.json '.findings[] | select(.id == "seven") | .count > 290 and .count < 410'
mapfile -t cases < <(jq -r '.findings[].case' one.json)
expect_whole "${cases[@]}"

fuzz three mixed.toy --fuzzer random --runs 20000 --jobs 3
expect_same_result one.json three.json
diff -r -x campaign.json one three || fail "the folder depends on --jobs"

# A search that is resumed gives what one sitting would have, and then has nothing left to do.
fuzz resumed mixed.toy --fuzzer random --runs 7001
fuzz resumed mixed.toy --fuzzer random --runs 20000 --jobs 2
expect_same_result one.json resumed.json
fuzz resumed mixed.toy --fuzzer random --runs 20000
expect_same_result one.json resumed.json
expect_json resumed.json 'all(.findings[]; .new | not)'

fuzz first mixed.toy --seed 5 --runs 5000
fuzz second mixed.toy --seed 5 --runs 5000
fuzz other mixed.toy --seed 6 --runs 5000
expect_same_result first.json second.json
expect_json first.json '.fuzzer == "libfuzzer" and .runs == 5000'
[ "$(jq -c '[.findings[].count]' first.json)" != "$(jq -c '[.findings[].count]' other.json)" ] ||
    fail "the seed has no effect"

# Features guide each fuzzer to what blind search cannot reach.
echo deep >deep.toy
expect_exit 0 twinbeam fuzz deep.toy --fuzzer random --runs 50000 --until deep
expect_text stderr '--until deep was not reached'
for fuzzer in libfuzzer afl both; do
    fuzz "$fuzzer" deep.toy --fuzzer "$fuzzer" --runs 200000 --until deep
    expect_findings "$fuzzer.json" deep
    expect_json "$fuzzer.json" '.runs < 200000 and .restarts == 0 and .timing.first_seen.deep > 0'
done

# Starting points come first, and a corpus carries over from one fuzzer to another.
fuzz from deep.toy --from afl/findings/deep/case.json --runs 1
expect_json from.json '.findings[0].first_run == 0'
fuzz inherited deep.toy --corpus afl --runs 200
expect_findings inherited.json deep

# afl-showmap sees features: one more number, of another sixteen, is one more place in the map.
places_of() {
    jq --arg numbers "$1" '.input.numbers = $numbers' from/findings/deep/case.json >probe.json
    env -u ASAN_OPTIONS AFL_MAP_SIZE=262144 afl-showmap -q -t 60000 -o map -- "$TWINBEAM-afl" probe.json </dev/null
    wc -l <map
}
[ "$(places_of '01 81')" = $(($(places_of '01') + 1)) ] || fail "afl-showmap sees no feature"

# Notes fail nothing, and the summary leads with what is new.
echo faint >notes.toy
expect_exit 0 twinbeam fuzz notes.toy --runs 500
expect_text stdout 'twinbeam-out/notes.toy/findings/blink/case.json'
echo faint seven >notes.toy
expect_exit 1 twinbeam fuzz notes.toy --runs 500
expect_text stderr 'remains  blink'
[ "$(head -n 3 stdout | tr '\n' ' ')" = '1 new finding:  bug: seven ' ] || fail "$(cat stdout)"
expect_text stdout '1 earlier finding'

expect_refusal 'another target' twinbeam fuzz deep.toy --out one
expect_refusal 'other settings' twinbeam fuzz mixed.toy --out one --colour red
for time in 5x 0 1e3 m 1h30 -4s; do
    expect_refusal --time twinbeam fuzz mixed.toy --time "$time"
done
expect_refusal --jobs twinbeam fuzz mixed.toy --fuzzer both --jobs 1
expect_refusal missing.json twinbeam fuzz mixed.toy --from missing.json
mkdir -p mine/corpus
expect_refusal 'in the way' twinbeam fuzz mixed.toy --out mine
[ ! -e twinbeam-out/mixed.toy ] || fail "a refusal left a folder"
