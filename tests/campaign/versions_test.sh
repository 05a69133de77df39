#!/usr/bin/env bash
# What version 1 wrote still opens, and a newer version is refused. Never regenerate version1/.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

cp -r "$SOURCE_DIR/tests/campaign/version1/." .

expect_exit 1 twinbeam merge campaign --out merged --json
facts='[.runs, .frame_pairs, .corpus, (.findings[] | [.id, .severity, .causes, .count, .size])]'
diff <(jq -S "$facts" result.json) <(jq -S "$facts" stdout) || fail "the old folder reads differently"

expect_exit 1 twinbeam fuzz sms --fuzzer random --runs 50 --out campaign --json
expect_text stderr 'after 2 runs'
expect_json stdout '[.findings[] | select(.new | not).id] == ["mode5", "tms-modes", "write-loads-buffer"]'
# Every field of the old result is still there, with its type.
# shellcheck disable=SC2016 # the variables are jq's
fields='del(.switches_reached[], .timing.first_seen[]) | . as $result | paths |
    (map(if type == "number" then "[]" else . end) | join(".")) + " " + (. as $path | $result | getpath($path) | type)'
missing=$(comm -23 <(jq -r "$fields" result.json | sort -u) <(jq -r "$fields" stdout | sort -u))
[ -z "$missing" ] || fail "results have lost: $missing"

twinbeam gate sms --known known --runs 1 --json >stdout 2>stderr || true
expect_json stdout '[.checks[] | select(.passed) | [.id, .outcome]] ==
    [["mode5", "accepted"], ["tms-modes", "duplicate"]]'

sed -i 's/"version": 1/"version": 2/' campaign/campaign.json known/mode5/mark.json
expect_refusal newer twinbeam fuzz sms --out campaign
expect_refusal newer twinbeam merge campaign --out merged
expect_refusal newer twinbeam recheck campaign
expect_refusal newer twinbeam gate sms --known known
