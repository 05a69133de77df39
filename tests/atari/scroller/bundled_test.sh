#!/usr/bin/env bash
# The bundled scrollers from the command line: each fuzzer, the kept cases, margins and refusals.
# shellcheck source=tests/atari/scroller/lib.sh
source "$SOURCE_DIR/tests/atari/scroller/lib.sh"

for fuzzer in libfuzzer afl random; do
    expect_exit 1 twinbeam fuzz scroll-ghost --fuzzer $fuzzer --runs 20000 --until buffer-fold \
        --out $fuzzer --json
    expect_json stdout '[.findings[] | [.id, .size.sprites, .size.frames <= 8]] == [["buffer-fold", 1, true]]'
    [ -s $fuzzer/findings/buffer-fold/strip.png ] || fail "$fuzzer's finding has no strip picture"
done

renderers=(plain portable)
if grep -qw avx2 /proc/cpuinfo; then renderers+=(avx2); fi
for case in "$SOURCE_DIR"/corpus/scroll/*.json; do
    status=1
    [[ $case != *.near-miss.json ]] || status=0
    for renderer in "${renderers[@]}"; do
        TWINBEAM_RENDERER=$renderer expect_exit $status twinbeam replay "$case" --json
        expect_json stdout ".hashes_match and (.findings | length) == $status"
    done
done

expect_exit 0 twinbeam margins scroll-fixed --stride 23 --runs 1000 --json
expect_json stdout '[.margins[] | [.guard, .stride]] == [["none", 25], [16, 23], [0, 21]] and .guard == 16'

try() { twinbeam fuzz scroll-ghost --runs 1 "$@"; }
expect_refusal '1692448 bytes' try --level-size 128x256 --buffers 2
expect_refusal '--stride: 20 is out of range' try --stride 20
expect_refusal 'not 21 plus the margins' try --stride 23 --left-margin 2 --right-margin 2
expect_refusal '--guard: "some" is unknown' try --guard some
expect_refusal '--sprite-size' try --sprite-size 65x16
expect_refusal '--ring: 100 lines' try --ring 100

edit() { jq "$1" "$SOURCE_DIR/corpus/scroll/doubling-back.json" >edited.json; }
edit '.input.camera_x = "0 9"'
expect_refusal 'camera_x: moves 9 pixels on frame 2' twinbeam replay edited.json
edit '.input.sprites[0].widht = 16'
expect_refusal 'sprites[0].widht: unknown key' twinbeam replay edited.json
edit '.input.camera_x = "0 " * 2001'
expect_refusal 'the limit is 2000 frames' twinbeam replay edited.json

# Sprite pixels fit all of a cell's other names, and the story must give the one they were drawn at.
expect_exit 1 twinbeam replay "$SOURCE_DIR/corpus/scroll/ring.json" --json
expect_json stdout '.findings[0].story.facts | .shared_with.x == .shown_for.x and .shared_with.y == .shown_for.y + 208'
