#!/usr/bin/env bash
# Each fault planted in a ring engine is one finding, with its own cause.
# shellcheck source=tests/atari/scroller/lib.sh
source "$SOURCE_DIR/tests/atari/scroller/lib.sh"

ring=$SOURCE_DIR/tests/atari/scroller/engines/ring.c

while read -r fault cause runs line; do
    expect_causes "$cause" "$runs" "$ring" -D FAULT="$fault"
    expect_json stdout '.findings | length == 1'
    [ -z "$line" ] || expect_text "out/findings/$cause/finding.txt" "Line $line is the first wrong one"
done <<'END'
1 buffer-fold 12
2 wrong-scroll 12 199
3 restore-order 16
4 missed-tile-edit 30
5 wrong-scroll 8 0
6 missing-sprite 16
7 wrong-scroll 60 199
8 sprite-trail 12
9 wrong-scroll 8 0
10 wrong-scroll 8 0
END

# expect_only CAUSE FAULT INPUT
expect_only() {
    jq -n --arg ring "$ring" --arg fault "FAULT=$2" "{format: \"twinbeam-case\", version: 1,
        target: {kind: \"scroll\", names: [\$ring], settings: {define: [\$fault]}}, input: $3}" >case.json
    expect_exit 1 twinbeam replay case.json --json
    expect_json stdout "[.findings[].id] == [\"$1\"]"
}

echo "An old tile is no fold, though the position a ring away has the same tile."
expect_only missed-tile-edit 4 '{level: 0, camera_x: "0 0 0", camera_y: "0",
    sprites: [{x: 79, y: 15, width: 32, height: 32}], tile_edits: [{frame: 2, column: 6, row: 0, tile: 0}]}'
echo "Nor are the trails of two sprites that are a ring apart."
expect_only sprite-trail 8 '{level: 1, camera_x: "0", camera_y: "0 8 16 24 32 40 48 56 64 72 80 88 96 96 96",
    sprites: [{hero: true, width: 8, height: 32}, {x: 143, y: 261, width: 32, height: 32, last_frame: 14}]}'
echo "Nor is a trail in a cell that another sprite stood on under its other name."
expect_only sprite-trail 8 '{level: 0, camera_x: "10 18 26 34 34 34 34", camera_y: "0",
    sprites: [{x: 322, y: 84, width: 32, height: 32, dx: -1}, {x: 15, y: 84, width: 32, height: 32}]}'
echo "A row of missing sprites on plain scenery is no wrong scroll."
expect_only missing-sprite 6 '{level: 0, camera_x: "0", camera_y: "301",
    sprites: [{x: 144, y: 385, width: 32, height: 32}, {x: 111, y: 385, width: 32, height: 32}]}'
echo "Nor is a wrong order of restoring there a fold."
expect_only restore-order 3 '{level: 0, camera_x: ("17 " * 20 + "12 7 2"), camera_y: "0",
    sprites: [{x: -40, y: 265, dx: 2, dy: -9}, {x: 305, y: 84}, {x: 15, y: 84}]}'
echo "Nor is a trail whose sprite had the same pixels a ring away."
expect_only sprite-trail 8 '{level: 0, camera_x: ("0 " * 108 + "1"), camera_y: "0", sprites: [{x: 289, y: 177, dy: -2}]}'
