#!/usr/bin/env bash
# twinbeam quirks prints the table, whole or by name.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

expect_exit 0 twinbeam quirks --json
expect_json stdout '.quirks[0] | .name == "mask-collision" and .machines == ["pbc"] and .evidence == "die"'
expect_json stdout '.quirks | any(.name == "gap-pattern" and .opt_in and .unknown_on == ["sms2"])'
expect_json stdout '.left_out | length > 0 and all(.reason != "")'
jq -r '.quirks[].name' stdout >names

expect_exit 0 twinbeam quirks
while read -r name; do expect_text stdout "$name ("; done <names
expect_text stdout 'Left out'
[ "$(wc -L <stdout)" -le 100 ] || fail "a line is too wide"

expect_exit 0 twinbeam quirks ram:C1D7 --json
expect_json stdout '[.quirks[].name] == ["ram"]'
expect_refusal 'zoom: no such switch' twinbeam quirks zoom
