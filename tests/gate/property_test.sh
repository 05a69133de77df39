#!/usr/bin/env bash
# Seeded rebuilds, with other delays, moved variables and moved code, with and without the fix: no
# live bug is ever fixed, and at least 9 of 10 live bugs return and real fixes are proved.
# REBUILDS and SEED choose how many there are of each fault, and which.
# shellcheck source=tests/gate/lib.sh
. "$SOURCE_DIR/tests/gate/lib.sh"
compare_one_pair

state=${SEED:-1}
# draw NAME LOW HIGH: adds NAME=VALUE to `values`.
draw() {
    state=$(((state * 1103515245 + 12345) % (1 << 31)))
    values+=("$1=$(($2 + (state >> 8) % ($3 - $2 + 1)))")
}

outcome() {
    twinbeam gate game.sms --runs 1 --frames 60 --jobs 1 --json 2>stderr |
        jq -r '.checks[] | select(.case | startswith("twinbeam-known")) // select(.outcome == "returned") | .outcome' || true
}

live=0 returned=0 fixes=0 proved=0
for fault in 1 2 3; do
    for symbols in yes no; do
        rebuild() {
            stages FAULT=$fault "$@"
            [ $symbols = yes ] || rm game.sym
        }
        start_afresh
        rebuild
        fuzz_stages
        expect_exit 0 twinbeam mark "$(jq -r '.findings[0].case' stdout)" fixed --reason 'Seen to'
        for ((round = 0; round < ${REBUILDS:-1}; round++)); do
            values=()
            draw LOGO 1 255 && draw FADE 1 90 && draw DELAY 1 120 && draw PACE 1 4
            draw PAD_A 0 300 && draw PAD_B 0 300 && draw SHIFT 0 9 && draw SWAP 0 1
            rebuild "${values[@]}"
            got=$(outcome)
            [[ $got = returned || $got = unreached ]] ||
                fail "FAULT=$fault ${values[*]} (symbols: $symbols) is live, and is called '$got'"
            live=$((live + 1))
            [ "$got" != returned ] || returned=$((returned + 1))

            draw FIX 1 2
            rebuild "${values[@]}"
            got=$(outcome)
            fixes=$((fixes + 1))
            if [ "$got" = fixed ]; then
                proved=$((proved + 1))
            else
                echo "$got: FAULT=$fault ${values[*]} (symbols: $symbols)"
            fi
        done
    done
done
echo "Of $live live bugs $returned returned, and none was fixed. $proved of $fixes fixes were proved."
[ $((proved * 10)) -ge $((fixes * 9)) ] || fail "too few fixes were proved"
[ $((returned * 10)) -ge $((live * 9)) ] || fail "too few live bugs were found again"
