#!/usr/bin/env bash
# A game in C, whose rebuilds move all of its code and variables.
# shellcheck source=tests/gate/lib.sh
. "$SOURCE_DIR/tests/gate/lib.sh"

for symbols in yes no; do
    use() {
        cp "$SOURCE_DIR/tests/platformer/$1.sms" game.sms
        [ $symbols = no ] || cp "$SOURCE_DIR/tests/platformer/$1.noi" game.noi
    }
    start_afresh
    rm -f game.noi
    use zoom1
    fuzz_until sprite-zoom
    mark sprite-zoom fixed
    use intro
    gate 1 sprite-zoom=returned --frames 1
    triage 1 sprite-zoom=returned
    for build in clean refactor; do
        use $build
        gate 0 sprite-zoom=fixed --frames 1
    done
    triage 0 sprite-zoom=fixed
done
