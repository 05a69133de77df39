#!/usr/bin/env bash
# Two builds of a core. A copy of the test core has the change that it is named after.
# shellcheck source=tests/sega/export/lib.sh
. "$SOURCE_DIR/tests/sega/export/lib.sh"
for name in old same collisions overflow line-interrupt scroll-latch colour shade low-bits pending crash; do
    cp "$BUILD_DIR/tests/test_core.so" $name.so
done

# search STATUS TARGET BUILD OPTION...: the gate's own search, up to its first bug.
search() {
    rm -rf out
    expect_exit "$1" twinbeam fuzz "$2" --core "$3.so" --base old.so --runs 500 --until any --out out --json "${@:4}"
}

expect_exit 0 twinbeam gate sms --core same.so --base old.so --runs 60 --jobs 1 --json
expect_json stdout '.passed and .findings == [] and .frame_pairs >= 60 and .doubtful_runs == null'
expect_exit 1 twinbeam gate sms --core collisions.so --base old.so --runs 20 --jobs 1
expect_text stdout "FAIL changed-collision-flag"
expect_text stdout "set on the old build and clear on the new build"
expect_exit 0 twinbeam export twinbeam-out/sms.gate/findings/changed-collision-flag/case.json -o pair.sms
twinbeam run pair.sms --machine sms2 --frames 40 --dump-ram ram >/dev/null 2>&1
[ "$(byte_at ram 0)" = 1 ] || fail "a Master System should read as the old build did"

while read -r change id; do
    search 1 sms "$change"
    expect_json stdout "[.findings[].id] == [\"$id\"]"
done <<END
overflow changed-overflow-flag
line-interrupt changed-interrupt
scroll-latch changed-picture
colour changed-picture
pending changed-interrupt
low-bits changed-status-bits
crash core-crash
shade changed-picture
END
expect_exit 1 twinbeam replay out/findings/changed-picture/case.json
expect_text stdout "the exact shade of a colour"

# A search of one build says nothing of the next.
cp same.so new.so
expect_exit 0 twinbeam fuzz sms --core new.so --base old.so --runs 5 --out rebuilt --json
echo >>new.so
expect_exit 0 twinbeam fuzz sms --core new.so --base old.so --runs 5 --out rebuilt --json
expect_json stdout '.runs == 10'

# A core that differs from itself is neither passed nor failed.
search 2 sms same --runs 5 --core-option fault=random
expect_text stderr "differs from itself"

# A crash that the old build has too is no change.
expect_exit 0 twinbeam fuzz sms --core crash.so --base crash.so --runs 30 --out crashes --json
expect_json stdout '[.findings[] | .id, .severity] == ["both-builds-fail", "note"]'

# Games.
expect_exit 0 twinbeam gate alf --core same.so --base old.so --runs 2 --frames 300 --jobs 1
"$SOURCE_DIR/scripts/assemble-cartridge" "$SOURCE_DIR/tests/sega/emulators/unknown.asm" unknown.sms
search 1 unknown.sms low-bits --runs 1 --frames 185 --lasting 10
expect_json stdout '[.findings[] | .id, .severity] == ["changed-picture", "bug"]'
expect_exit 1 twinbeam replay out/findings/changed-picture/case.json
expect_text stdout "stays different from the old build's"

refused() { expect_refusal "$1" twinbeam gate sms --core same.so "${@:2}"; }
refused "no file" --base absent.so
refused "cannot load it" --base zoom.json
refused "does not go with --base" --base old.so --machine pbc
