#!/usr/bin/env bash
# The report in a real browser, for three kinds of target and for a thousand findings.
# shellcheck source=tests/report/findings.sh
. "$SOURCE_DIR/tests/report/findings.sh"

game="<img src=x onerror=alert(2)> it's"
find_in_hostile_game "$game"
find_in scroll-ghost 200 ghost
find_in sms 30 scenes
expect_exit 1 twinbeam triage "$game" ghost scenes --known known -o report.html

multiply ghost buffer-fold crowd
expect_exit 1 twinbeam triage crowd --json
expect_json stdout '[.findings[].id] | unique | length == 1000'
[ "$(grep -c '^<script type="text/plain"' crowd/report.html)" -lt 10 ] ||
    fail "identical pictures are stored more than once"

HOME=$PWD node "$SOURCE_DIR/tests/report/drive_page.js" report.html crowd/report.html "$rom_title"

# The command that the page wrote sets the mark, whatever was in the path and the reason.
# shellcheck source=/dev/null
. ./mark.sh
twinbeam triage "$game" --known known --json >marked.json || [ $? = 1 ]
# shellcheck disable=SC2016 # it must stay unexpanded
expect_json marked.json '[.findings[].mark.reason // empty] == ["it\u0027s $(fine)"]'
