#!/usr/bin/env bash
# Each usual slip in a user's engine is found and given its own name, from what the engine writes.
# shellcheck source=tests/scroll/lib.sh
source "$SOURCE_DIR/tests/scroll/lib.sh"

[ "$(wc -l <"$example")" -lt 200 ] || fail "the example has grown past 200 lines"
expect_causes '' 60 "$example"

grep -v '^#' "$SOURCE_DIR/tests/scroll/engines/slips.txt" | while read -r cause runs script; do
    sed "$script" "$example" >slip.c
    ! cmp -s slip.c "$example" || fail "$script changes nothing"
    expect_causes "$cause" "$runs" slip.c --play-frames 16
done
