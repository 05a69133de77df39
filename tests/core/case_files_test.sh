#!/usr/bin/env bash
# A case as people save it gives the clean file's result; a wrong one is refused by name.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

clean=$SOURCE_DIR/corpus/testcard/ram.json
result() { twinbeam replay "$1" --json | jq -S 'del(.findings[].case)' || [ $? = 1 ]; }
result "$clean" >want
expect_json want '.reproduced and .hashes_match'

sed 's/$/\r/' "$clean" >crlf.json
{ printf '\xEF\xBB\xBF' && cat "$clean"; } >bom.json
jq --tab . "$clean" >tabs.json
jq -c . "$clean" >one-line.json
jq '.expected.frames |= map(ascii_upcase) | .input.power_on |= walk(strings |= ascii_downcase)
    // .' "$clean" >letter-case.json
for form in crlf bom tabs one-line letter-case; do
    result $form.json | cmp -s - want || fail "$form.json gives another result"
done

# refuse_edit TEXT FILTER
refuse_edit() {
    jq "$2" "$clean" >edited.json
    expect_refusal "$1" twinbeam minimize edited.json -o written.json
    expect_text stderr edited.json
    [ ! -e written.json ] || fail "a refused case was written"
}
refuse_edit 'version 2 is newer' '.version = 2'
refuse_edit '"version" is missing' 'del(.version)'
refuse_edit '"format" is not' '.format = "other"'
refuse_edit 'input.frame: unknown key' '.input.frame = .input.frames | del(.input.frames)'
refuse_edit 'input.frames: 60001 is out of range' '.input.frames = 60001'
refuse_edit 'input.frames: must be a whole number' '.input.frames = 1.5'
refuse_edit 'input.presses[0].buttons: "fire" is unknown' '.input.presses[0].buttons = "fire"'
refuse_edit 'input.power_on.bytes[0].value: 256' '.input.power_on.bytes[0].value = 256'
refuse_edit 'input.presses: has 8193 items' '.input.presses = [range(8193) | {}]'
refuse_edit 'target.settings.pall: unknown key' '.target.settings.pall = true'
refuse_edit 'target.kind: "nes" is unknown' '.target.kind = "nes"'
refuse_edit 'expected.frames: item 0' '.expected.frames = ["none"]'
refuse_edit 'nested more than 32 levels' '.comment = ([0 | limit(41; recurse([.]))] | last)'

: >empty.json
head -c 200 "$clean" >cut.json
truncate -s 17M huge.json
expect_refusal 'empty.json: the file is empty' twinbeam replay empty.json
expect_refusal 'truncated' twinbeam replay cut.json
expect_refusal 'huge.json: too large' twinbeam replay huge.json
expect_refusal 'missing.json: No such file' twinbeam replay missing.json
expect_refusal 'is binary' twinbeam replay "$BUILD_DIR/share/twinbeam/alf.sms"
expect_refusal 'is a folder' twinbeam replay .

# A relative path in a case starts from the case's folder, and --target overrides it.
mkdir moved
cp "$BUILD_DIR/share/twinbeam/testcard.sms" moved/card.sms
jq '.target.names = ["card.sms"]' "$clean" >moved/case.json
expect_exit 1 twinbeam replay moved/case.json
expect_exit 0 twinbeam mark moved/case.json accepted --reason Meant --known known
expect_exit 1 twinbeam replay known/*/case.json
mv moved/card.sms "other card.sms"
expect_refusal 'card.sms: No such file' twinbeam replay moved/case.json
expect_exit 1 twinbeam replay moved/case.json --target "other card.sms"
expect_refusal '--target: typo.sms: no such file' twinbeam replay moved/case.json --target typo.sms

# A folder stands for its case, and corpus/ for the bundled cases.
mkdir finding
cp "$clean" finding/case.json
expect_exit 1 twinbeam replay finding/ --json
expect_json stdout '.findings[0].case == "finding/case.json"'
expect_exit 1 twinbeam minimize finding/
expect_exit 1 twinbeam minimize corpus/sms/mask-collision.json
ls finding/case.min.json mask-collision.min.json
expect_exit 0 twinbeam replay corpus/scroll/doubling-back.json --target scroll-fixed

# Version 1 may record the way to a file whose absolute path is another machine's.
jq '.target += {names: ["/gone/card.sms"], relative: {"/gone/card.sms": "../other card.sms"}}' \
    "$clean" >moved/case.json
expect_exit 1 twinbeam replay moved/case.json
