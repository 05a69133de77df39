#!/usr/bin/env bash
# Each usual slip in a user's engine is found and given its own name, from what the engine writes.
# shellcheck source=tests/atari/scroller/lib.sh
source "$SOURCE_DIR/tests/atari/scroller/lib.sh"

[ "$(wc -l <"$example")" -lt 230 ] || fail "the example is no longer short"
expect_causes '' 60 "$example"

grep -v '^#' "$SOURCE_DIR/tests/atari/scroller/engines/slips.txt" | while read -r cause runs script; do
    sed "$script" "$example" >slip.c
    ! cmp -s slip.c "$example" || fail "$script changes nothing"
    expect_causes "$cause" "$runs" slip.c --play-frames 16
done

echo "A fault that an STf copies from the STe's strip is one finding."
sed '/THE CLIP/d' "$example" >slip.c
expect_causes buffer-fold 24 "$SOURCE_DIR/tests/atari/scroller/engines/copier.c" -I. --play-frames 16

echo "An edit that a streamed map forgets is told from one that a buffer misses."
jq -n --arg engine "$SOURCE_DIR/bench/faults/engine.c" '{format: "twinbeam-case", version: 1,
    target: {kind: "scroll", names: [$engine], settings: {define: ["PAGE_FORGETS_EDITS"]}},
    input: {camera_x: ([range(721; 257; -8), range(257; 713; 8)] | join(" ")), camera_y: "0",
        tile_edits: [{frame: 3, column: 64, row: 9, tile: 0}]}}' >forgotten.json
expect_exit 1 twinbeam replay forgotten.json --json
expect_json stdout '[.findings[].id] == ["lost-tile-edit"]'
