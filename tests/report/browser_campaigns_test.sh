#!/usr/bin/env bash
# The report in a real browser, as its campaigns are added to, damaged, merged and marked.
# shellcheck source=tests/report/findings.sh
. "$SOURCE_DIR/tests/report/findings.sh"

mkdir project elsewhere
cd project
find_in sms 40 twinbeam-out/a
find_in sms 40 twinbeam-out/b --seed 2
find_in scroll-ghost 200 twinbeam-out/ghost
find_in alf 3 twinbeam-out/game
find_in "$SOURCE_DIR/tests/platformer/zoom1.sms" 1 zoom --from "$SOURCE_DIR/tests/platformer/plays/zoom1.json"
HOME=$PWD node "$SOURCE_DIR/tests/report/drive_campaigns.js"
