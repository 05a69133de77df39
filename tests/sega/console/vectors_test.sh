#!/usr/bin/env bash
# Every known byte and picture of vectors/expected.json, on each machine, through `twinbeam run`.
# shellcheck source=lib.sh
. "$SOURCE_DIR/tests/lib.sh"
vectors=$SOURCE_DIR/tests/sega/console/vectors

# Each line: ROM, machine, picture or "-", then OFFSET:VALUE:NAME for each known byte.
jq -r '.roms | to_entries[] | .key as $rom | .value.models | to_entries[]
    | [$rom, .key, (.value.picture.file // "-")]
      + [.value.bytes[]? | select(.value) | "\(.addr):\(.value):\(.name)"] | join(" ")' \
    "$vectors/expected.json" >expected

bytes=0 pictures=0 wrong=0
while read -r rom machine picture known; do
    expect_exit 0 twinbeam run "$vectors/$rom.sms" --machine "$machine" --frames 20 \
        --dump-ram ram --dump-frame frame.rgb6
    read -ra ram < <(od -An -v -tx1 -w256 -N256 ram)
    [ "${ram[255]}" = a5 ] || fail "$rom did not finish on $machine"
    for entry in $known; do
        IFS=: read -r address value name <<<"$entry"
        got=${ram[16#$address - 16#C000]}
        bytes=$((bytes + 1))
        if [ "${got^^}" != "$value" ]; then
            echo "$rom on $machine: $name is ${got^^}, not $value"
            wrong=$((wrong + 1))
        fi
    done
    if [ "$picture" != - ]; then
        pictures=$((pictures + 1))
        cmp frame.rgb6 "$vectors/$picture" || wrong=$((wrong + 1))
    fi
done <expected

echo "$bytes bytes and $pictures pictures compared, $wrong wrong"
((bytes > 0 && pictures > 0 && wrong == 0)) || fail "the vectors do not match"
