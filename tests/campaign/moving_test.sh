#!/usr/bin/env bash
# Campaigns follow their project when it is copied or moved, and are found as people name them.
# shellcheck source=tests/campaign/lib.sh
. "$SOURCE_DIR/tests/campaign/lib.sh"

mkdir project
echo seven >project/game.toy
(cd project && expect_exit 1 twinbeam fuzz game.toy --runs 1000)
finding=twinbeam-out/game.toy/findings/seven

echo "A copy tests its own program, not the original's."
cp -r project copy
echo sound >copy/game.toy
expect_exit 0 twinbeam replay "copy/$finding"
expect_exit 1 twinbeam replay "project/$finding/"
expect_exit 0 twinbeam recheck copy/twinbeam-out/game.toy
expect_text stdout '1 fixed'

echo "A case that is copied alone still finds the program."
cp "project/$finding/case.json" alone.json
expect_exit 1 twinbeam replay alone.json

echo "A moved project replays, merges, marks and resumes, even after a rebuild."
mkdir deeper
mv project "deeper/new name"
expect_refusal 'if it has moved, give its path with --target' twinbeam replay alone.json
cd "deeper/new name"
expect_whole "$finding/case.json"
expect_exit 1 twinbeam merge twinbeam-out/game.toy --out merged
expect_exit 0 twinbeam mark "$finding" accepted --reason meant
expect_exit 1 twinbeam replay twinbeam-known/game.toy/seven
echo seven 2 >game.toy
expect_exit 1 twinbeam fuzz game.toy --runs 1000
expect_text stderr 'remains  seven'

echo "Triage finds every campaign under the folder that it is given."
count_campaigns() {
    twinbeam triage "$@" --json >triage.json
    jq '[.findings[] | select(.id == "seven")] | length' triage.json
}
[ "$(count_campaigns) $(count_campaigns .)" = "1 2" ] || fail "$(cat triage.json)"
expect_exit 1 twinbeam fuzz game.toy --runs 1000 --out twinbeam-out
[ "$(count_campaigns twinbeam-out)" = 2 ] || fail "$(cat triage.json)"
expect_refusal 'did you mean twinbeam-out/game.toy?' twinbeam recheck game.toy
