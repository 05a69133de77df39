#!/usr/bin/env bash
# Deleting the only call of a library routine fixes a fault that the routine carried out.
# shellcheck source=tests/gate/lib.sh
. "$SOURCE_DIR/tests/gate/lib.sh"
compare_one_pair

build library CALLS=1
fuzz_until mode5 --frames 300
build library CALLS=0
recheck 0 mode5=fixed
mark mode5 fixed
gate 0 mode5=fixed --frames 1

# A routine that can still be called is not dead.
build library CALLS=2
twinbeam gate game.sms --runs 1 --frames 1 --json >stdout 2>stderr || true
expect_json stdout '[.checks[].outcome] | . == ["returned"] or . == ["unreached"]'
