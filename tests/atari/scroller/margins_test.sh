#!/usr/bin/env bash
# margins finds the cheapest clean value in a user's engine, and the next value fails.
# shellcheck source=tests/atari/scroller/lib.sh
source "$SOURCE_DIR/tests/atari/scroller/lib.sh"

sed '/THE CLIP/d' "$example" >ghost.c
play=(--speed 4 --play-frames 16)
margins() { twinbeam margins "$@" --runs 60 "${play[@]}"; }

# A margin holds 16 pixels, and with two buffers the camera moves 8 between drawing and erasing.
expect_exit 0 margins ghost.c --vary-guard GUARD --values 7-10 --json
expect_json stdout '.safe == 8 and .failing == 9 and [.findings[].id] == ["buffer-fold"]'
failing=$(jq -r '.findings[0].case' stdout)
expect_json "$failing" '.target.settings.define == ["GUARD=9"]'
expect_exit 1 twinbeam replay "$failing"
expect_causes '' 60 ghost.c -D GUARD=8 "${play[@]}" --seed 2

expect_exit 0 margins ghost.c --vary-margin MARGIN -D MARGIN=1 --out cases
expect_text stdout 'The narrowest margin, with no divergence in 60 plays, is MARGIN=2.'
expect_text stdout 'twinbeam replay cases/MARGIN-1/case.json'
expect_exit 0 margins "$example" --vary-margin MARGIN --json
expect_json stdout '.safe == 0 and .failing == null and .findings == []'
expect_exit 1 margins ghost.c --vary-guard GUARD --values 12-16/4
expect_text stdout 'No value of GUARD from 12 to 16 is clean'

echo "A setting is varied without a rebuild, if the engine goes by it."
sed '/^static int is_shown/,/^}/s/GUARD/guard/g; s/^static strip_t strips.*/& static int guard;/
    s/^    (st->machine == TWINBEAM_STE/guard = st->guard[TWINBEAM_LEFT]; &/' ghost.c >follower.c
cc -O1 -shared -fPIC -I "$SOURCE_DIR/include" follower.c -o follower.so
expect_exit 0 margins follower.so --vary-guard ste-guard --values 7-10 --json
expect_json stdout '.safe == 8 and .failing == 9'

echo "A name that changes nothing gets no answer."
expect_refusal 'hides the same sprites whatever guard is' margins "$example" --vary-guard guard --values 16-17
expect_refusal 'is the same whatever GAURD is' margins ghost.c --vary-guard GAURD
sed 's/\.guard = GUARD/.guard = 16/' ghost.c >constant.c
expect_refusal 'declares the same guard' margins constant.c --vary-guard GUARD
expect_refusal 'is already built' margins follower.so --vary-guard GUARD
expect_refusal 'say which one value to vary' margins ghost.c
expect_refusal '--values: "9-2" is no range' margins ghost.c --vary-guard GUARD --values 9-2
expect_refusal '--vary-guard: is for your own engine' margins scroll-fixed --vary-guard GUARD
