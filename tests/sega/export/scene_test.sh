#!/usr/bin/env bash
# Exported scenes on our own consoles. Exporting proves the readings; this checks the verdicts.
# shellcheck source=tests/sega/export/lib.sh
. "$SOURCE_DIR/tests/sega/export/lib.sh"

scene mode5.json '{"registers": "06 E4 FF FF FF FF FB 00 00 00 FF"}'
expect_exit 0 twinbeam export mode5.json -o mode5.sms

# verdict_on ROM MACHINE [OPTION]...: 1 is side A, 2 side B, 3 both and 4 the wrong frame rate.
verdict_on() {
    twinbeam run "$1" --machine "$2" --frames "${frames:-40}" --dump-ram ram "${@:3}" >/dev/null 2>&1
    [ "$(byte_at ram 0xFF)" = $((0xA5)) ] || fail "$1 did not finish on $2"
    byte_at ram 0
}

told_apart=0
cases=("$SOURCE_DIR"/corpus/sms/*.json)
mapfile -t pairs < <(jq -r '.target.settings |
    if has("opt-in") or has("pal") then "" else .pair // "sms2,pbc" end' "${cases[@]}")
for i in "${!cases[@]}"; do
    case=${cases[i]}
    expect_exit 0 twinbeam export "$case" -o case.sms
    [ -n "${pairs[i]}" ] || continue
    IFS=, read -r a b <<<"${pairs[i]}"
    verdicts=$(verdict_on case.sms "$a")$(verdict_on case.sms "$b")
    case $case:$verdicts in
    *.near-miss.json:33) ;;
    *.near-miss.json:*) fail "$case gives $verdicts" ;;
    *:12) told_apart=$((told_apart + 1)) ;;
    *:33) ;;
    *) fail "$case gives $verdicts" ;;
    esac
done
[ "$told_apart" -ge 6 ] || fail "only $told_apart cartridges tell their sides apart"

# The header is valid, and the line's byte is where the docs say.
expect_exit 0 twinbeam export masked.json -o masked.sms
sum=$(od -An -v -tu1 -N $((0x7FF0)) masked.sms | awk '{ for (i = 1; i <= NF; i++) s += $i } END { print s % 65536 }')
[ "$sum" = $(($(byte_at masked.sms 0x7FFA) + 256 * $(byte_at masked.sms 0x7FFB))) ] || fail "checksum"
[ "$(verdict_on masked.sms pbc)" = 2 ] || fail "the overlap is not flagged"
[ "$(byte_at ram $((0x400 + 80)))$(byte_at ram $((0x400 + 81)))" = 032 ] || fail "not on line 81"
[ "$(verdict_on masked.sms pbc --pal)" = 4 ] || fail "50 Hz went unnoticed"

# RAM cannot hold a hundred frames, so it keeps those in which the sides differ.
scene long.json '{"frames": 100, "sprites": [{"x": 0}], "operations":
    [{"frame": 60, "line": 200, "do": "set-register", "register": 0, "value": 38}]}'
expect_exit 0 twinbeam export long.json -o long.sms
[ "$(frames=140 verdict_on long.sms sms2)$(frames=140 verdict_on long.sms pbc)" = 12 ] || fail "long"

scene dense.json "$(jq -n '{operations: [range(11) | {line: 50, do: "read-data", hurried: true}]}')"
expect_refusal "more than frame 1, line 50 has" twinbeam export dense.json -o dense.sms
[ ! -e dense.sms ] || fail "a refused scene left a file"
expect_refusal "end zoom.ips with .sms" twinbeam export zoom.json -o zoom.ips
expect_refusal "needs -o FILE" twinbeam export zoom.json
expect_refusal "missing/zoom.sms" twinbeam export zoom.json -o missing/zoom.sms
