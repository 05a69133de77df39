# shellcheck shell=bash
# Shared by the tests of exports and of libretro cores.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

# scene FILE INPUT [SETTINGS]
scene() {
    jq -n --argjson input "$2" --argjson settings "${3:-null}" '{format: "twinbeam-case", version: 1,
        target: {kind: "sms", names: ["sms"], settings: ($settings // {})}, input: $input}' >"$1"
}

# byte_at FILE OFFSET: in decimal.
byte_at() { od -An -tu1 -j "$(($2))" -N 1 "$1" | tr -d ' '; }

# Two sprites that touch only when zoomed, and two that overlap only under the mask.
scene zoom.json '{"registers": "06 C1 FF FF FF FF FB 00 00 00 FF",
    "sprites": [{"x": 100, "y": 80}, {"x": 110, "y": 80}]}'
scene masked.json '{"registers": "26 C0 FF FF FF FF FB 00 00 00 FF",
    "sprites": [{"x": 0, "y": 80}, {"x": 0, "y": 80}]}'
