#!/usr/bin/env bash
# Every verdict of the gate, each settled by the command that it prints.
# shellcheck source=tests/campaign/lib.sh
. "$SOURCE_DIR/tests/campaign/lib.sh"

toy=$'<b>&"\'$(touch ran)\e[31m.toy'

# gate FAULTS STATUS OUTCOMES: the outcomes are "id:outcome ...", failures first.
gate() {
    echo "$1" >"$toy"
    expect_exit "$2" twinbeam gate "$toy" --known known --junit reports/gate.xml --out out --json
    local got
    got=$(jq -r '[.checks[] | .id + ":" + .outcome] | join(" ")' stdout)
    [ "$got" = "$3" ] || fail "with the faults '$1' the gate says '$got', not '$3'"
    expect_text reports/gate.xml "failures=\"$(jq '[.checks[] | select(.passed | not)] | length' stdout)\""
}

settle() { eval "$(jq -r '.checks[].command // empty' stdout | sed s/WHY/Settled/)" >/dev/null; }

gate sound 0 ''
gate 'seven faint' 1 'seven:new blink:note'
expect_text reports/gate.xml '&#60;b&#62;&#38;&#34;&#39;$'"(touch ran)?[31m.toy"
! grep -q '<b>' reports/gate.xml || fail "a file's name became markup"
settle
gate 'seven faint' 0 'seven:accepted blink:note'
gate sound 1 'seven:vanished'
settle
gate sound 0 'seven:fixed'
gate 'seven lucky' 1 'lucky:new seven:returned'

expect_refusal 'not a known finding' twinbeam mark out/findings/lucky/case.json duplicate \
    --of eight --reason same --known known
expect_refusal itself twinbeam mark known/seven/case.json duplicate --of seven --reason no --known known
expect_refusal --reason twinbeam mark out/findings/lucky/case.json fixed --known known
expect_refusal 'is no mark' twinbeam mark out/findings/lucky/case.json closed --reason x
expect_exit 0 twinbeam mark out/findings/lucky/case.json duplicate --of seven --reason '</x>' --known known
gate lucky 1 'lucky:returned seven:fixed'
expect_exit 0 twinbeam mark known/seven/case.json accepted --reason 'Meant so' --known known
gate 'seven lucky' 0 'seven:accepted lucky:duplicate'
expect_text reports/gate.xml '&#60;/x&#62;'
! grep -rqF "$scratch" known || fail "the known findings hold this machine's paths"
expect_exit 1 twinbeam replay known/seven/case.json

expect_exit 0 twinbeam gate "$toy" --known known --out out
grep -Eq '^ok   seven still shows, as accepted, in [1-9][0-9]* of the runs' stdout || fail "$(cat stdout)"
expect_refusal 'is one known finding' twinbeam gate "$toy" --known known/seven
expect_refusal 'name one, such as ./known' twinbeam gate "$toy" --known .

# A bug that was fixed before it was marked can still be kept.
rm -r known
gate seven 1 'seven:new'
echo sound >"$toy"
expect_exit 0 twinbeam gate "$toy" --known known --out out
expect_text stdout 'known, which does not exist'
eval "$(sed -n 's/WHY/Mended/; s/.*before the next run: //p' stdout)" >/dev/null
gate seven 1 'seven:returned'

# An accepted note does not excuse a bug of the same cause.
rm -r known
gate faint 0 'blink:note'
expect_exit 0 twinbeam mark out/findings/blink/case.json accepted --reason slight --known known
gate blink 1 'blink:new blink:accepted'

# A fix is proved by replay: the search would never find this one again.
rm -r known
echo deep >deep.toy
jq '.input.numbers = "38 40 48 50"' out/findings/blink/case.json >start.json
expect_exit 1 twinbeam fuzz deep.toy --from start.json --runs 1 --out deep
expect_exit 0 twinbeam mark deep/findings/deep/case.json fixed --reason mended --known known
gate deep 1 'deep:returned'
expect_exit 0 twinbeam gate "$toy" --known none --out out --json
[ -s out/previous-findings/deep/case.json ] || fail "the run before left no case"
expect_json stdout '.cured == {}'

# Marks as editors save them, and with mistakes.
cp known/deep/mark.json clean.json
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' clean.json; } >known/deep/mark.json
gate sound 0 'deep:fixed'
sed 's/"reason"/"raeson"/' clean.json >known/deep/mark.json
expect_refusal raeson twinbeam gate "$toy" --known known
sed 's/"fixed"/"closed"/' clean.json >known/deep/mark.json
expect_refusal state twinbeam gate "$toy" --known known
expect_refusal 'a gate empties' twinbeam gate deep.toy --out deep
[ ! -e ran ] || fail "a file's name ran as a command"

# git bisect names the commit, and steps over those that do not compile.
git init -q repository
cd repository
for faults in sound 'sound 2' typo 'typo 2' 'sound 3' 'seven' 'seven 2'; do
    echo "$faults" >engine.toy
    git add engine.toy
    git -c user.name=test -c user.email=test@example.invalid commit -qm "$faults"
done
git bisect start HEAD HEAD~6 >/dev/null
git bisect run "$TWINBEAM" gate engine.toy >../bisect.log 2>&1
expect_text ../bisect.log 'does not compile'
[ "$(git log -1 --format=%s refs/bisect/bad)" = seven ] || fail "$(cat ../bisect.log)"
git bisect reset >/dev/null 2>&1
echo typo >engine.toy
expect_refusal 'does not compile' twinbeam gate engine.toy
