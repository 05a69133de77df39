#!/usr/bin/env bash
# A kept case follows its fault through rebuilds, and proves a fix only where the fault was.
# shellcheck source=tests/gate/lib.sh
. "$SOURCE_DIR/tests/gate/lib.sh"
compare_one_pair

# A longer logo makes the case miss its buttons.
build menu LOGO=120 FIX=0
play code.json 300 down@130 2@140 down@150 2@160
# shellcheck disable=SC2016 # a hexadecimal number
jq '.input.power_on.ram = "$FF"' code.json >dirty.json
fuzz_until ram:C100 --from dirty.json
mark ram-C100 fixed
[ -s twinbeam-known/game.sms/ram-lives/original.json ] || fail "the original was not kept"
for logo in 121 300 20; do
    build menu LOGO=$logo FIX=0
    gate 1 ram:C100=returned
    expect_exit 1 twinbeam replay twinbeam-known/game.sms/ram-lives
    build menu LOGO=$logo FIX=1
    gate 0 ram:C100=fixed
    expect_exit 0 twinbeam replay twinbeam-known/game.sms/ram-lives
done

# Two neighbouring variables move, with symbols and without.
for symbols in yes no; do
    rebuild() {
        build two "$@"
        [ $symbols = yes ] || rm game.sym
    }
    start_afresh
    rebuild SHIFT=0 FIXB=0
    fuzz_until ram:C100 --until ram:C101
    rebuild SHIFT=8 FIXB=0
    recheck 1 'ram:C100=remains>ram:C108 ram:C101=remains>ram:C109'
    rebuild SHIFT=0 FIXB=0
    recheck 1 'ram:C108=remains>ram:C100 ram:C109=remains>ram:C101'
    mark ram-C101 accepted
    rebuild SHIFT=1 FIXB=1
    recheck 1 'ram:C100=remains>ram:C101 ram:C101=fixed'
    gate 1 'ram:C101.2=new ram:C101=vanished' --runs 4
    rm -r twinbeam-known
    rebuild SHIFT=1 FIXB=0
    recheck 1 'ram:C101=remains>ram:C101 ram:C101=returned>ram:C102'
done

# Two cases of one fault are both kept.
start_afresh
build twice BUGA=1 BUGB=1
for case in a b; do
    cp "$SOURCE_DIR/tests/gate/twice-$case.json" .
    expect_exit 1 twinbeam minimize twice-$case.json -o $case.json
    expect_exit 0 twinbeam mark $case.json fixed --reason 'No longer asks for Mode 5'
done
for bugs in 'BUGA=1 BUGB=0' 'BUGA=0 BUGB=1'; do
    # shellcheck disable=SC2086 # two words
    build twice $bugs
    gate 1 mode5=returned
done
build twice BUGA=0 BUGB=0
gate 0 mode5=fixed

# A case is replayed with its own settings.
start_afresh
build pal FIX=0
fuzz_until ram:C100 --pal
mark ram-C100 fixed
gate 1 ram:C100=returned
build pal FIX=1
gate 0 ram:C100=fixed
