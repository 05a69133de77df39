#!/usr/bin/env bash
# A gate gets past a long intro, a campaign says how far it got, and a gate keeps its plays.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

games=$SOURCE_DIR/tests/platformer
pair=(--pair "sms2,pbc")

for jobs in 1 2; do
    expect_exit 1 twinbeam gate "$games/intro.sms" "${pair[@]}" --runs 14 --jobs $jobs --out gate$jobs --json
    expect_json stdout '.runs == 14 and [.checks[] | select(.passed | not) | .id] == ["sprite-zoom"]'
    jq -c '[.survey.sentence, (.findings[] | .id, .input_hash, .count)]' stdout >result$jobs
done
cmp result1 result2 || fail "the jobs changed the gate's result"

expect_exit 0 twinbeam fuzz "$games/clean.sms" "${pair[@]}" --progress level --runs 10 --out night --json
expect_json stdout '.survey | .progress.level >= 1 and .longest_play > 900
    and .rom_bytes_touched > .rom_bytes_executed and .rom_bytes_touched % 16 == 0'
touched=$(jq .survey.rom_bytes_touched stdout)
expect_exit 0 twinbeam merge night --out merged --json
expect_json stdout ".survey.rom_bytes_touched == $touched"

# Left alone, the game stays on its title.
expect_exit 0 twinbeam gate "$games/clean.sms" "${pair[@]}" --progress level --runs 1 --known known --json
expect_json stdout '.survey | .progress.level == 0
    and (.functions_not_run | index("_start_level") and (index("_init_video") or index("_hops") | not))'
expect_exit 0 twinbeam gate "$games/clean.sms" "${pair[@]}" --progress level --runs 1 --known known --keep-plays night
expect_text stderr "known/plays/clean.sms-1.json"
expect_json known/plays/clean.sms-1.json '[.target | .. | strings | select(startswith("/"))] == []'
cp "$games/zoom1.sms" clean.sms
expect_exit 1 twinbeam gate clean.sms "${pair[@]}" --runs 1 --known known
expect_text stdout "FAIL sprite-zoom"
expect_exit 2 twinbeam gate "$games/intro.sms" --known known --keep-plays night
expect_text stderr "another target"
expect_exit 2 twinbeam gate "$games/intro.sms" --known known --keep-plays nowhere
expect_text stderr nowhere
