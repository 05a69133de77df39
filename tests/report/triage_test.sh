#!/usr/bin/env bash
# twinbeam triage in the terminal: order, marks, a game that has gone, and bad input.
# shellcheck source=tests/report/findings.sh
. "$SOURCE_DIR/tests/report/findings.sh"

find_in_hostile_game out/game
expect_exit 0 twinbeam fuzz testcard --pair sms2,pbc --from "$SOURCE_DIR/corpus/testcard/refresh-seed.json" \
    --fuzzer random --runs 1 --out out/card
find_in scroll-ghost 200 out/ghost
find_in sms 10 out/scenes
find_in sms 100 out/scenes
old=$(jq -r '.earlier[0]' out/scenes/campaign.json)

# A folder of campaigns is all of them, and one that is named twice counts once.
expect_exit 1 twinbeam triage out out/ghost/ --json
expect_json stdout '.report == "out/combined-report.html" and .runs == 304 and .frame_pairs > 0'
expect_json stdout '[.findings[] | select(.id == "buffer-fold")] | length == 1'
expect_json stdout 'all(.findings[]; .count > 0 and .summary != "" and .size.frames > 0 and
                        (.input_hash | test("^[0-9a-f]{16}$")))'
expect_json stdout '[.findings[] | [.state, .severity]] | . == sort and unique ==
                    [["new", "bug"], ["new", "note"], ["open", "bug"]]'
cp out/combined-report.html first.html
expect_exit 1 twinbeam triage out
cmp first.html out/report.html
expect_text stdout "$rom_title"
expect_text stdout "Report: out/report.html"
! grep -qF "$rom_title" out/report.html || fail "the title is markup in the page"

# Marks are those of the gate, both ways.
expect_exit 0 twinbeam triage out/ghost --mark buffer-fold --as accepted --reason $'old\e[2J news'
expect_text stdout 'accepted: old?[2J news'
expect_text out/ghost/report.html '"state":"accepted"'
expect_exit 0 twinbeam gate scroll-ghost --runs 200
expect_exit 0 twinbeam mark "out/scenes/findings/$old/case.json" accepted --known marks --reason why
new=$(twinbeam triage out/scenes --json | jq -r '.findings[0].id' || true)
expect_exit 1 twinbeam triage out/scenes --known marks --json \
    --mark "$new" --as duplicate --of "$old" --reason same
expect_json stdout "[.findings[-2:][] | {(.id): [.state, .mark.of]}] | add ==
    {\"$old\": [\"accepted\", null], \"$new\": [\"duplicate\", \"$old\"]}"

# A fix that was marked on one build does not hide the same bug in another.
sed s/Belfry/Belfri/ "$BUILD_DIR/share/twinbeam/alf.sms" >game.sms
find_in game.sms 3 other --pair sms2,pbc
cp "$BUILD_DIR/share/twinbeam/alf.sms" game.sms
find_in game.sms 3 marked --pair sms2,pbc
expect_exit 1 twinbeam triage marked --json
for id in $(jq -r '.findings[].id' stdout); do
    expect_exit 0 twinbeam mark "marked/findings/${id/:/-}" fixed --reason cured
done
expect_exit 0 twinbeam triage marked
expect_exit 1 twinbeam triage other --json
expect_json stdout '[.findings[] | [.state, .mark.state]] | unique == [["doubtful", "fixed"]]'
expect_exit 1 twinbeam triage other
expect_text stdout "whether it is back: twinbeam recheck '$PWD/other' --known '$PWD/twinbeam-known/game.sms'"
sed -i s/Belfry/Belfri/ game.sms
find_in game.sms 3 later --pair sms2,pbc
expect_exit 1 twinbeam triage later --json
expect_json stdout '[.findings[].state] | unique == ["returned"]'

mkdir empty
expect_refusal "campaign.json" twinbeam triage empty
expect_refusal "absent" twinbeam triage out absent
expect_refusal "cannot write" twinbeam triage out -o absent/report.html
expect_refusal "--reason" twinbeam triage out --mark buffer-fold --as fixed
expect_refusal "--as" twinbeam triage out --mark buffer-fold --as wontfix --reason why
expect_refusal "no such finding" twinbeam triage out --mark nothing --as fixed --reason why
cp -r out/ghost out/copy
expect_refusal "name one folder" twinbeam triage out --mark buffer-fold --as fixed --reason why

# A finding without its pictures is still listed; a story from a later twinbeam is named.
story=out/ghost/findings/buffer-fold/story.json
jq '.version = 99' "$story" >later.json
mv later.json "$story"
expect_exit 0 twinbeam triage out/ghost --json
expect_text stderr "Left out: $story"
expect_json stdout '(.damaged | length) == 1 and (.findings | length) == 1'
rm "$story"
expect_exit 0 twinbeam triage out/ghost
expect_text out/ghost/report.html "has no pictures"

# A damaged mark is left out, so its bug counts again. A campaign that cannot be read is no pass.
truncate -s 20 twinbeam-known/scroll-ghost/buffer-fold/mark.json
expect_exit 1 twinbeam triage out/ghost
expect_text stderr mark.json
echo '{"format": "twin' >empty/campaign.json
expect_refusal "empty/campaign.json" twinbeam triage empty
expect_exit 1 twinbeam triage empty out/ghost
expect_text stderr empty/campaign.json

expect_exit 1 twinbeam replay out/ghost/findings/buffer-fold/case.json --animation fold.gif
[ "$(head -c 6 fold.gif)" = GIF89a ] || fail "the animation is no GIF"
