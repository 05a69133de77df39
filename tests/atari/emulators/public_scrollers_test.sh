#!/usr/bin/env bash
# Jeffrey Young's STe scrollers (jayoung99/Atari-STE-Hardware-Phase-Scrolling), each against itself
# and against a copy with one byte of scenery changed. TWINBEAM_SCROLLERS names their folder.
source "$SOURCE_DIR/tests/lib.sh"
[ -n "${TWINBEAM_TOS:-}" ] || skip "set TWINBEAM_TOS to a TOS image"
[ -n "${TWINBEAM_SCROLLERS:-}" ] || skip "set TWINBEAM_SCROLLERS to the scrollers' folder"
source "$SOURCE_DIR/tests/atari/emulators/lib.sh"

# The level map lies in each program at this offset, 144 tiles to a row.
for scroller in HPSCROLL.TOS:36986 VPSCROLL.TOS:37266; do
    original=$TWINBEAM_SCROLLERS/${scroller%:*}
    cp "$original" changed.tos
    printf '\x01' | dd of=changed.tos bs=1 seek=$((${scroller#*:} + 28 * 144 + 30)) conv=notrunc status=none
    [ "$(cmp -l "$original" changed.tos | wc -l)" = 1 ] || fail "$original is not the known version"

    budget=(--base "$original" --tos "$TWINBEAM_TOS" --ticks 40 --runs 1 --json)
    expect_exit 0 twinbeam fuzz "$original" "${budget[@]}" --out "same ${scroller%:*}"
    expect_json stdout '.findings == [] and .frame_pairs == 40'
    expect_exit 1 twinbeam fuzz changed.tos "${budget[@]}" --out "changed ${scroller%:*}"
    expect_json stdout '.findings[0] | .severity == "bug" and (.id | endswith("-inexact"))'
done
expect_refusal "compare two builds with --base" \
    twinbeam fuzz "$original" --tos "$TWINBEAM_TOS" --out both
expect_refusal "emutos.sourceforge.io" twinbeam fuzz "$original" --base "$original" --by-vbl --out bare
expect_no_hatari_left
