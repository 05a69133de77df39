#!/usr/bin/env bash
# No output replaces an input, however either is spelt.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

# keeps INPUT COMMAND...
keeps() {
    cp "$1" before
    expect_exit 2 twinbeam "${@:2}"
    cmp -s before "$1" || fail "${*:2} changed $1"
    expect_text stderr 'give the output another name'
}

"$SOURCE_DIR/scripts/assemble-cartridge" "$SOURCE_DIR/tests/sega/rom/faults.asm" game.sms --equ SAVED_GAME
expect_exit 1 twinbeam fuzz game.sms --fuzzer random --frames 260 --runs 10 --until any --out out
case=out/findings/cartridge-ram-0010/case.json
expect_exit 0 twinbeam export $case -o play.bk2
ln -s game.sms soft
ln game.sms hard

for name in game.sms "$PWD/out/../game.sms" soft hard; do
    keeps game.sms run game.sms --dump-ram "$name"
    keeps game.sms run game.sms --dump-frame "$name"
    keeps game.sms replay $case --picture "$name"
    keeps game.sms replay $case --animation "$name"
    keeps game.sms minimize $case -o "$name"
    keeps game.sms export $case -o "$name"
    keeps game.sms gate game.sms --junit "$name"
    keeps game.sms triage out -o "$name"
done

keeps game.sym replay $case --picture game.sym
keeps game.sym gate game.sms --junit game.sym
keeps game.sym triage out -o game.sym
keeps play.bk2 run game.sms --play play.bk2 --dump-ram play.bk2
keeps $case replay $case --picture $case
keeps $case export $case -o $case
keeps $case triage out -o $case
keeps out/campaign.json triage out -o out/campaign.json
cp game.sms copy.sms
keeps copy.sms minimize $case --target copy.sms -o copy.sms
keeps game.sms minimize $case --target copy.sms -o game.sms

expect_exit 0 twinbeam mark $case accepted --reason Meant --known known
for file in known/*/case.json known/*/mark.json; do
    keeps "$file" gate game.sms --known known --junit "$file"
done

# Files that another program reads.
echo 'not even a core' >core.so
keeps core.so gate sms --core core.so --junit core.so
echo 'not even a TOS' >tos.img
touch game.prg
keeps tos.img gate game.prg --tos tos.img --junit tos.img
echo '/* The project'\''s own. */' >own.h
{ echo '#include "own.h"' && cat "$SOURCE_DIR/examples/scroller/engine.c"; } >engine.c
cp engine.c old.c
keeps engine.c gate engine.c --junit engine.c
keeps own.h gate engine.c --junit own.h
keeps old.c gate engine.c --base old.c --junit old.c

# An earlier output is no input.
for _ in 1 2; do expect_exit 0 twinbeam run game.sms --frames 1 --dump-ram ram.bin; done
