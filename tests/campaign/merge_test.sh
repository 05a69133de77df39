#!/usr/bin/env bash
# Merging ignores order and repetition; rechecking follows a change.
# shellcheck source=tests/campaign/lib.sh
. "$SOURCE_DIR/tests/campaign/lib.sh"

echo seven teens blink common >mixed.toy
for seed in 1 2 3; do
    expect_exit 1 twinbeam fuzz mixed.toy --seed "$seed" --runs 3000 --out "s$seed" --json
    mv stdout "s$seed.json"
done
cp -r s1 early
expect_exit 1 twinbeam fuzz mixed.toy --seed 1 --runs 9000 --out s1 --json
mv stdout s1.json

expect_exit 1 twinbeam merge early s1 s2 s3 --out forward --json
mv stdout forward.json
expect_exit 1 twinbeam merge s3 s2 s1 early s2 --out backward
expect_exit 1 twinbeam merge s2 early --out stepwise
expect_exit 1 twinbeam merge s3 s1 --out part
expect_exit 1 twinbeam merge part stepwise --out stepwise
expect_exit 1 twinbeam merge forward backward --out stepwise
diff -r forward backward || fail "the order of a merge matters"
diff -r forward stepwise || fail "the grouping of a merge matters"

# The earlier copy of the first search adds nothing.
sevens=$(jq -s '[.[].findings[] | select(.id == "seven").count] | add' s?.json)
expect_json forward.json ".runs == 15000 and (.findings[] | select(.id == \"seven\").count == $sevens)"
[ "$(find forward/findings/teens -name 'example-*' | wc -l)" = 3 ] || fail "examples are unbounded"

# Shards of one search add up to it.
expect_exit 1 twinbeam fuzz mixed.toy --fuzzer random --runs 2000 --out whole --json
mv stdout whole.json
for first in 0 1000; do
    expect_exit 1 twinbeam fuzz mixed.toy --fuzzer random --first-run $first --runs 1000 --out "p$first"
done
expect_exit 1 twinbeam merge p1000 p0 --out pieces --json
named='[.runs, (.findings[] | select(.provisional | not) | [.id, .count, .first_run])]'
[ "$(jq -c "$named" stdout)" = "$(jq -c "$named" whole.json)" ] || fail "shards do not add up"

echo seven >other.toy
expect_exit 1 twinbeam fuzz other.toy --runs 1000 --out other
expect_refusal 'another target' twinbeam merge s1 other --out refused
expect_refusal 'no campaign.json' twinbeam merge s1 nowhere --out refused
expect_refusal --out twinbeam merge s1

echo seven lucky common >mixed.toy
expect_refusal recheck twinbeam merge s1 s2 --out refused
[ ! -e refused ] || fail "a refused merge left a folder"
expect_exit 1 twinbeam recheck forward --json
expect_json stdout '[.rechecked[] | [.id[:11], .outcome]] ==
    [["blink", "fixed"], ["seven", "split"], ["teens", "fixed"], ["unexplained", "remains"]]'
expect_json stdout '.rechecked[1].now | sort == ["lucky", "seven"]'
[ -s forward/fixed/teens/case.json ] || fail "a fixed finding's case was thrown away"
expect_whole forward/findings/*/case.json
echo sound >mixed.toy
expect_exit 0 twinbeam recheck forward
expect_text stdout '3 fixed, 0 remaining, 0 split, 0 returned.'
echo lucky >mixed.toy
expect_exit 1 twinbeam recheck forward --json
expect_json stdout '[.rechecked[] | [.id, .outcome]] == [["lucky", "returned"]]'
expect_whole forward/findings/lucky/case.json
[ ! -e forward/fixed/lucky ] || fail "a finding is both fixed and not"

# Neither a fixed case that no longer opens, nor an old name for a finding, has returned.
jq '.input.unheard_of = 1' forward/fixed/teens/case.json >case.json
mv case.json forward/fixed/teens/case.json
echo lucky common >mixed.toy
expect_exit 1 twinbeam recheck forward
cp -r forward/findings/unexplained* forward/fixed/renamed
jq '.expected.finding.id = "unexplained-old"' forward/fixed/renamed/case.json >case.json
mv case.json forward/fixed/renamed/case.json
expect_exit 1 twinbeam recheck forward
expect_text stdout '0 fixed, 2 remaining, 0 split, 0 returned.'

# The corpus of an earlier build is kept until a guided search has measured it again.
ls forward/corpus >kept
[ -s kept ] || fail "a recheck emptied the corpus"
expect_exit 1 twinbeam merge forward --out taken
expect_exit 1 twinbeam fuzz mixed.toy --fuzzer random --runs 100 --out taken
[ -z "$(comm -23 kept <(ls taken/corpus))" ] || fail "inputs of the earlier build were dropped"
