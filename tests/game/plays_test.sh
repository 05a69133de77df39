#!/usr/bin/env bash
# The ways to name plays: after --from, and in run --play.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
games=$SOURCE_DIR/tests/platformer
cp "$games"/zoom1.{sms,noi} .
mkdir plays empty
cp "$games/plays/zoom1.json" plays/b.json
jq '.input.frames = 20 | .input.presses = [] | del(.expected)' plays/b.json >plays/a.json
echo 'no play' >plays/notes.txt

# Only the second play is long enough to show the fault.
finds() {
    rm -rf night
    expect_exit 1 twinbeam fuzz "$@" --frames 5 --fuzzer random --runs 2 --out night --json
    expect_json stdout 'any(.findings[]; .id == "sprite-zoom")'
}
finds zoom1.sms --from plays
finds --from plays/*.json zoom1.sms
expect_refusal "holds no case" twinbeam fuzz zoom1.sms --from empty
expect_refusal "give it to --corpus" twinbeam fuzz zoom1.sms --from night

# A case and a movie of the same presses give the same picture.
picture() { twinbeam run "$@" --json | jq -r '"\(.frames) \(.picture_hash)"'; }
[ "$(picture "$games/clean.sms" --play "$games/plays/win.json" --frames 900)" = \
    "$(picture "$games/clean.sms" --play "$games/plays/win.bk2" --frames 900)" ] || fail "win.json differs from win.bk2"
[ "$(picture zoom1.sms --play night/findings/sprite-zoom)" != \
    "$(picture zoom1.sms --play night/findings/sprite-zoom --machine pbc)" ] || fail "--machine is ignored"

# It brings its hints and its power-on memory. The level is at $DCEE.
jq '.target.settings = {set: ["level=3"]} | .input.power_on = {ram: 90}' plays/b.json >hinted.json
expect_exit 0 twinbeam run zoom1.sms --play hinted.json --machine pbc --dump-ram ram
[ "$(od -An -tu1 -j $((0x1CEE)) -N 1 ram)" -eq 3 ] || fail "the hint was not followed"
twinbeam run zoom1.sms --play hinted.json --machine pbc --frames 1 --dump-ram ram >/dev/null
[ "$(od -An -tu1 -j 6000 -N 1 ram)" -eq 90 ] || fail "the memory was not filled"
expect_refusal "no case of a Master System game" twinbeam run zoom1.sms --play corpus/sms/mode5.json
