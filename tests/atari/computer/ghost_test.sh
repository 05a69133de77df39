#!/usr/bin/env bash
# The ghost is found and its routine named in games of many designs, and sound ones have none.
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/computer/lib.sh"

there=(100:4:f3 110:200:cursor-right)
and_back=(100:4:f3 120:330:cursor-right 300:10:cursor-down 460:60:cursor-left)

# expect_ghost SITE STRIDE: it shows what lies a stride away and one line off.
expect_ghost() {
    expect_findings 1 buffer-fold
    expect_json stdout ".findings[0] | .site == \"$1\" and (.story.facts |
        [.world[0] - .shows_world[0], .shows_world[1] - .world[1]] |
        . == [16 * $2, 1] or . == [-16 * $2, -1])"
}

echo "Tiles that are redrawn in one buffer, with no margin."
canyon game.prg FAULT=1 BUFFERS=1
write_case game.prg 230 "${there[@]}"
expect_ghost "copy in paint" 21
expect_text stdout "called from erase_birds"

echo "Backgrounds that the blitter saves, in three buffers."
canyon game.prg FAULT=1 BUFFERS=3 BLITTER=1 SAVES=1
expect_ghost "copy in erase_birds" 21
expect_json stdout '.findings[0].story.facts | .by_blitter and .area.height == 24'

echo "A camera that never comes back."
canyon game.prg FAULT=1 MARGIN=1 ONE_WAY=1 BUFFERS=1 SAVES=1
write_case game.prg 260 100:4:f3
expect_ghost "copy in erase_birds" 23

echo "A sprite that is drawn past the edge, and not erased there."
canyon game.prg FAULT=2
write_case game.prg 480 "${and_back[@]}"
expect_ghost "copy in draw_birds" 21

echo "Signs and animations that stand one fold apart are no ghosts."
write_case game.prg 520 "${and_back[@]}"
for design in "BUFFERS=2" "SAVES=1 BLITTER=1 BUFFERS=3 MARGIN=1" "BUFFERS=1 ONE_WAY=1"; do
    # shellcheck disable=SC2086
    canyon game.prg TWINS=1 $design
    expect_findings 0 ""
done
