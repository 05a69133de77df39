#!/usr/bin/env bash
# Public homebrew ROMs: none is refused, and each known picture matches.
# shellcheck source=lib.sh
. "$SOURCE_DIR/tests/lib.sh"
[ -n "${TWINBEAM_ROMS:-}" ] || skip "TWINBEAM_ROMS does not name a copy of retrobrews/sms-games"
[ -n "${TWINBEAM_OUTSIDE:-}" ] || skip "TWINBEAM_OUTSIDE does not name the folder of homebrew-pictures.json"

for rom in "$TWINBEAM_ROMS"/*.sms; do
    expect_exit 0 twinbeam run "$rom" --frames 1 --json
    expect_json stdout ".rom.mapper == \"sega\" and .rom.size == $(stat -Lc %s "$rom")"
done

jq -r 'to_entries[] | "\(.key) \(.value.frame) \(.value.sha256)"' \
    "$TWINBEAM_OUTSIDE/homebrew-pictures.json" >expected
while read -r rom frame sha256; do
    expect_exit 0 twinbeam run "$TWINBEAM_ROMS/$rom" --machine sms2 --frames "$frame" \
        --dump-frame "$rom.rgb6"
    echo "$sha256  $rom.rgb6"
done <expected >sums
sha256sum --check --quiet sums || fail "a picture differs"
echo "$(wc -l <sums) pictures match"
