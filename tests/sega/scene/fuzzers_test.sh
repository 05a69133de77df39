#!/usr/bin/env bash
# From an empty corpus, each fuzzer finds every difference between the two consoles that a scene can
# show, once each; and a seed gives the same findings twice.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

twinbeam quirks --json | jq -r '.quirks | .[:map(.name) | index("mode5") + 1][]
    | select((.opt_in | not) and ([.machines[] | select(. != "sms1")] | length == 1)) | .name' |
    sort >wanted
[ "$(wc -l <wanted)" -ge 11 ] || fail "too few switches differ: $(cat wanted)"
mapfile -t until < <(sed 's/^/--until=/' wanted)
smallest=$(twinbeam replay "$SOURCE_DIR/corpus/sms/mask-collision.json" --json |
    jq '.findings[0].input_hash') || [ $? = 1 ]

for fuzzer in random libfuzzer afl; do
    expect_exit 1 twinbeam fuzz sms --fuzzer $fuzzer --runs 100000 "${until[@]}" --out $fuzzer --json
    jq -r '.findings[].id' stdout | sort | diff wanted - || fail "$fuzzer found other causes"
    expect_json stdout 'all(.findings[]; .causes == [.id] and .severity == "bug")'
    expect_json stdout ".findings[] | select(.id == \"mask-collision\") |
        .size.frames == 1 and .size.sprites == 1 and .input_hash == $smallest"
done

for fuzzer in random libfuzzer; do
    for turn in first second; do
        expect_exit 1 twinbeam fuzz sms --fuzzer $fuzzer --seed 5 --runs 300 --out $fuzzer-$turn --json
        jq '[.runs, (.findings[] | [.id, .count, .input_hash])]' stdout >$turn
    done
    diff first second || fail "$fuzzer is not repeatable"
done
