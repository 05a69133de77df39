#!/usr/bin/env bash
# A mark on a scroller is for one fault, and a fix is proved only where that fault was.
# shellcheck source=tests/atari/scroller/lib.sh
source "$SOURCE_DIR/tests/atari/scroller/lib.sh"

# rebuild SED-SCRIPT...: makes engine.c from the example.
rebuild() { sed "$(printf '%s\n' "$@")" "$example" >engine.c; }
declaring() { echo "s/= SETTINGS,/= \"$1\",/"; }

# gate STATUS 'ID=OUTCOME...' [RUNS]
gate() {
    expect_exit "$1" twinbeam gate engine.c --runs "${3:-40}" --play-frames 16 --out out --json
    local got
    got=$(jq -r '[.checks[] | "\(.id)=\(.outcome)"] | sort | join(" ")' stdout)
    [ "$got" = "$2" ] || fail "the gate says '$got', not '$2': $(cat stdout)"
}
mark() { expect_exit 0 twinbeam mark "$@" --reason 'For the test'; }
forget() { rm -rf out twinbeam-known; }

ghost='/THE CLIP/d'
unclipped_edit='s/clip(strip->edits\[--strip->edit_count\], window)/strip->edits[--strip->edit_count]/'
moved='1i static int unused[100];\n\n'

echo "An accepted fold passes after a rebuild, and a fold from another routine beside it fails."
rebuild "$ghost"
gate 1 buffer-fold=new
mark out/findings/buffer-fold accepted
rebuild "$ghost" "$moved" 's/paint(/fill(/'
gate 0 buffer-fold=accepted
rebuild "$ghost" "$unclipped_edit"
gate 1 'buffer-fold.2=new buffer-fold=accepted'

echo "Half a cure is no fix, and neither is leaving the fault out of the comparison."
mark twinbeam-known/engine.c/buffer-fold fixed
rm -r out
rebuild "$ghost" 's/define GUARD 16/define GUARD 2/'
gate 1 buffer-fold=returned 1
rm -r out
rebuild "$ghost" "$(declaring machines=stf)"
gate 2 buffer-fold=unreached 1
rebuild "$(declaring 'play-area=200x200+60+0 camera-origin=screen enemies-stay=yes')"
gate 2 buffer-fold=unreached 1
echo '{"format": "twinbeam-case", "version": 1, "target": {"kind": "scroll", "names": ["engine.c"]},
    "input": {"camera_x": "0 8 16"}}' >play.json
mark twinbeam-known/engine.c/buffer-fold fixed --play play.json
gate 0 buffer-fold=fixed 1
rm twinbeam-known/engine.c/buffer-fold/play.json
rebuild ''
gate 0 buffer-fold=fixed 1

echo "A case that asks more than the engine now allows proves nothing, and can be settled."
rebuild "$(declaring 'speed=2 sprite-size=12x12')"
gate 2 buffer-fold=unreached 1
mark twinbeam-known/engine.c/buffer-fold fixed --gone
gate 0 buffer-fold=fixed 1

echo "Another kind of sprite is another fault."
forget
narrow='s/return x >= -GUARD/return sprite->image->width > 8 \&\& x >= -GUARD/'
tall='s/return \(.*x >= -GUARD\)/return sprite->image->height < 32 \&\& \1/'
rebuild "$narrow"
gate 1 missing-sprite=new 12
mark out/findings/missing-sprite accepted
gate 0 missing-sprite=accepted 12
rebuild "$narrow" "$tall"
gate 1 'missing-sprite.2=new missing-sprite=accepted' 12

echo "A fault at the guard is followed when the guard moves."
forget
off_by_one='s/return x >= -GUARD/return x > -GUARD/'
rebuild "$off_by_one"
gate 1 missing-sprite=new
mark out/findings/missing-sprite fixed
rebuild "$off_by_one" 's/define GUARD 16/define GUARD 20/'
gate 1 missing-sprite=returned 1

echo "Crashes in different places are different findings, and keep their ids when lines move."
forget
in_ste='s/^    move_window(strip, st->level, window);/if (frame->number == 2) *(volatile int *)8 = 1; &/'
in_stf='s/^    show(st, screen);/if (frame->number == 3) *(volatile int *)8 = 2; &/'
rebuild "$in_ste"
gate 1 crash=new 2
mark out/findings/crash accepted
rebuild "$in_ste" "$moved"
gate 0 crash=accepted 2
rebuild "$in_ste" "$in_stf"
gate 1 'crash.2=new crash=accepted' 2
