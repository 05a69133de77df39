#!/usr/bin/env bash
# A scroll finding, exported, shows on Hatari the very pixels that our model gets wrong.
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/emulators/lib.sh"

# With a ring, the picture needs a write to the counter half-way down.
for options in "" "--ring 256 --buffers 2"; do
    # shellcheck disable=SC2086
    expect_exit 1 twinbeam fuzz scroll-ghost $options --fuzzer random --runs 100 --out "out$options"
    case="out$options/findings/buffer-fold/case.json"
    expect_exit 1 twinbeam confirm "$case" --json
    expect_json stdout '.emulators == [.emulators[0]] and (.emulators[0] | .emulator == "Hatari" and
        .agrees_with == "our STe" and (.detail | test(": [1-9][0-9]* wrong pixels?; 0 unlike")))'
done

expect_exit 0 twinbeam export "$case" -o "the ghost.prg"
[ "$(od -An -N2 -tx1 "the ghost.prg")" = " 60 1a" ] || fail "the export is no Atari program"
expect_refusal "in .prg" twinbeam export "$case" -o ghost.sms
[ ! -e ghost.sms ] || fail "a refused export left a file"
expect_refusal "package hatari" env PATH=/nowhere "$TWINBEAM" confirm "$case"
expect_no_hatari_left
