#!/usr/bin/env bash
# Each fault planted in the platformer is one bug with its own cause, in its own function. Its case
# finds it again in the faulty build, and proves it fixed in a build whose code lies elsewhere.
# shellcheck source=tests/gate/lib.sh
. "$SOURCE_DIR/tests/gate/lib.sh"
games=$SOURCE_DIR/tests/platformer

use() {
    cp "$games/$1.sms" game.sms
    cp "$games/$1.noi" game.noi
}

while read -r build cause function fixed; do
    start_afresh
    use "$build"
    expect_exit 1 twinbeam fuzz game.sms --from "$games/plays/$build.json" --fuzzer random --runs 1 --jobs 1
    expect_text stdout '1 bug and 0 notes'
    expect_text stdout "bug: $cause"
    expect_text stdout "$function"
    mark "$cause" fixed
    gate 1 "$cause=returned" --frames 1
    use "$fixed"
    gate 0 "$cause=fixed" --frames 1
done <<END
freeze freeze _lose_life refactor
wild wild-jump _collect clean
stack stack-overflow _open_chest refactor
race interrupt-race _flush_video refactor
stale unset-local _stomp clean
fast lost-writes stream_pose refactor
END

for play in win game_over; do
    expect_exit 0 twinbeam replay "$games/plays/$play.json" --json
    expect_json stdout '.findings == []'
done
