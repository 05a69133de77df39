#!/usr/bin/env bash
# An ordinary design gives a finding with the setting to add. With that setting the engine is clean,
# a fault in it is still found, and so is a setting that it does not keep to.
# shellcheck source=tests/atari/scroller/lib.sh
source "$SOURCE_DIR/tests/atari/scroller/lib.sh"

ring=$SOURCE_DIR/tests/atari/scroller/engines/ring.c
shapes=$SOURCE_DIR/tests/atari/scroller/engines/shapes.c
blitter=$SOURCE_DIR/examples/scroller/blitter.c

# expect_advice SETTINGS RUNS ARGUMENT...: there are findings, and each advises these settings.
expect_advice() {
    local settings=$1 runs=$2 story
    shift 2
    rm -rf out
    expect_exit 1 twinbeam fuzz "$@" --fuzzer random --runs "$runs" --play-frames 16 --out out
    for story in out/findings/*/story.json; do
        expect_json "$story" "[.. | .declare? // empty] == [\"$settings\"]"
    done
}

# expect_design SETTINGS RUNS ARGUMENT...: they are advised, and make it clean.
expect_design() {
    local settings=$1 runs=$2 options
    shift 2
    expect_advice "$settings" "$runs" "$@"
    read -ra options <<<"--${settings// / --}"
    expect_causes '' 16 "$@" "${options[@]}" --play-frames 16
}

while read -r feature runs settings; do
    read -ra options <<<"--${settings// / --}"
    expect_design "$settings" "$runs" "$ring" -D FEATURE="$feature"
    expect_causes buffer-fold 6 "$ring" -D FEATURE="$feature" -D FAULT=1 "${options[@]}" --play-frames 24
done <<'END'
1 1 play-area=320x184+0+0
2 2 stf-step=4x1
3 6 stf-guard=none
4 16 ste-guard=8/8/none/none stf-guard=8/8/none/none
5 1 raster-colours=1 raster-lines=100-199
6 1 stf-rate=1/2
END

expect_design play-area=320x176+0+24 1 "$shapes" -D COLUMNS=20 -D LINES=176 -D LEFT=0 -D TOP=24
expect_design play-area=256x200+64+0 1 "$shapes" -D COLUMNS=16 -D LINES=200 -D LEFT=4 -D TOP=0
expect_design 'ste-lag=2 stf-lag=2' 1 "$shapes" -D LAG=2
expect_design machines=ste 1 "$shapes" -D ONLY=TWINBEAM_STE
expect_design machines=stf 1 "$shapes" -D ONLY=TWINBEAM_STF

echo "A declaration that the engine breaks is a finding."
expect_advice stf-step=1x1 2 "$ring" --stf-step 4
expect_advice stf-rate=1/1 1 "$ring" --stf-rate 1/2
expect_advice ste-lag=0 1 "$ring" --ste-lag 1
expect_advice play-area=320x184+0+0 1 "$ring" -D FEATURE=1 --play-area 320x185
expect_causes guard-ignored 6 "$ring" --ste-guard 8
expect_causes wrong-palette 1 "$ring" -D FEATURE=5 --raster-colours 2
expect_causes wrong-palette 1 "$ring" -D FEATURE=5 --raster-colours 1 --raster-lines 101-199

echo "The fast reference and the plain one leave out the same pixels."
odd=(--camera-origin screen --raster-colours 1 --play-frames 8)
for renderer in plain portable; do
    expect_causes buffer-fold 24 "$ring" -D FEATURE=5 -D FAULT=1 "${odd[@]}" --play-area 317x197+1+1 --renderer $renderer
    jq '.findings[] | [.count, .frame, .line]' stdout >$renderer
    expect_causes '' 4 "$ring" -D FEATURE=1 "${odd[@]}" --play-area 201x155+37+29 --renderer $renderer
done
cmp plain portable || fail "the renderers disagree: $(cat plain portable)"

echo "An engine's own level is played with."
expect_advice .own_level 1 "$shapes" -D OWN_SCENERY
expect_causes '' 16 "$shapes" -D OWN_SCENERY -D GIVES_LEVEL -D 'DECLARED="tile-edits=no"'
expect_causes missed-tile-edit 8 "$shapes" -D OWN_SCENERY -D GIVES_LEVEL

echo "The examples: a status bar, and the blitter."
expect_causes '' 30 "$example" -D STATUS_BAR
sed '/THE CLIP/d' "$example" >ghost.c
expect_causes buffer-fold 24 ghost.c -D STATUS_BAR --play-frames 16
expect_causes '' 20 "$blitter"
expect_causes missing-sprite 4 "$blitter" -D FAULT
expect_advice 'machines=ste blitter=ste' 1 "$blitter" --machines both --blitter none
sed 's/LINES, (uint16_t)lines/LINES, 0/' "$blitter" >endless.c
echo '{"format": "twinbeam-case", "version": 1, "target": {"kind": "scroll", "names": ["endless.c"]},
    "input": {"camera_x": "0"}}' >endless.json
expect_exit 1 twinbeam replay endless.json --json
expect_json stdout '[.findings[].id] == ["write-outside-ram"]'

try() { twinbeam fuzz "$@" --fuzzer random --runs 1 --out refused; }
expect_refusal 'own_level has tile 9 at column 3, row 0' try "$shapes" -D GIVES_LEVEL -D 'SPOIL=own_map[3] = 9'
expect_refusal 'outside its mask' try "$shapes" -D GIVES_LEVEL -D 'SPOIL=own_mask[2] = 0'
expect_refusal '--play-area: "320x184+0+17" is no part' try "$ring" --play-area 320x184+0+17
expect_refusal '--stf-guard: "8/8" is unknown' try "$ring" --stf-guard 8/8
expect_refusal '--stf-rate: "25" is no rate' try "$ring" --stf-rate 25
expect_refusal 'needs the colours' try "$ring" --raster-lines 1-2
expect_refusal 'no picture is due' try "$ring" --stf-lag 4 --play-frames 4
