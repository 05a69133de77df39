#!/usr/bin/env bash
# Every switch of the video chip has a smallest case and a near miss, which keep their verdicts and
# their frame hashes under every renderer.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

renderers=(plain portable)
if grep -qw avx2 /proc/cpuinfo; then renderers+=(avx2); fi

twinbeam quirks --json >quirks.json
mapfile -t switches < <(jq -r '[.quirks[].name] | .[:index("mode5") + 1][]' quirks.json)
[ ${#switches[@]} -gt 20 ] || fail "the table lists only ${switches[*]}"

for switch in "${switches[@]}"; do
    case=$SOURCE_DIR/corpus/sms/$switch.json
    for renderer in "${renderers[@]}"; do
        export TWINBEAM_RENDERER=$renderer
        expect_exit 1 twinbeam replay "$case" --json
        cat stdout >>cases
        expect_exit 0 twinbeam replay "${case%.json}.near-miss.json" --json
        cat stdout >>near-misses
    done
    unset TWINBEAM_RENDERER
    twinbeam minimize "$case" -o again.json >/dev/null || [ $? = 1 ]
    cmp -s "$case" again.json || fail "$switch.json is not the smallest: $(diff "$case" again.json)"
done

jq -s . cases >all.json
expect_json all.json 'all(.reproduced and .hashes_match and (.findings | length == 1))'
expect_json all.json 'all(.findings[0] | (.case | split("/")[-1]) == .id + ".json")'
expect_json all.json 'all(.findings[0].story | (.what | length > 1) and .marks != [])'
jq -s . near-misses >all.json
expect_json all.json 'all(.hashes_match and .findings == [])'
