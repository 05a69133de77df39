#!/usr/bin/env bash
# The benchmark builds, finds an easy fault of each family, and knows which fault a finding holds.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

cmake --build "$BUILD_DIR" --target power >build.log || fail "$(cat build.log)"
expect_exit 0 "$BUILD_DIR/faults/bench-power" --seeds 1 --cap 600 --together 0 --fuzzers random \
    --faults STICKY_LATCH,WHOLE_PAD_BYTE,EDIT_ONE_BUFFER --out out
[ "$(grep -c '| random | 1/1 |' stdout)" = 3 ] || fail "a fault was missed: $(cat stdout)"
expect_text stdout "blame a known quirk for a fault | 0 |"
for record in out/records/*.json; do
    expect_json "$record" '[.planted] == ([.findings[].faults] | unique)'
done
expect_refusal "no such fault" "$BUILD_DIR/faults/bench-power" --faults NOTHING
