#!/usr/bin/env bash
# A program reads only what is in its own folder, and changes nothing on the host.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"
# shellcheck source=tests/atari/lib.sh
source "$SOURCE_DIR/tests/atari/lib.sh"

mkdir -p host/game/data host/other
echo outside-text | tee host/secret >host/other/secret
echo inside-text >host/game/data/level
ln -s ../secret host/game/link
ln -s ../other host/game/folder
ln -s "$PWD/host/secret" host/game/data/far
mkfifo host/game/pipe
list_host() { find host ! -name game.prg ! -path host/game -printf '%p %y %s %T@\n' | sort; }
before=$(list_host)

# try PATH: reads it, and then writes, renames, deletes and makes it.
try() {
    assemble host/game/game.prg "text a1,\"${1//\\/\\\\}\"; text a2,\"MOVED\"
        gemdos #61, a1, w, #2; move.l d0,d1; gemdos #63, w, d1, #100, #0x40000
        gemdos #64, w, d1, #4, a2; gemdos #86, w, #0, a1, a2
        gemdos #61, a2, w, #0; gemdos #63, w, d0, #100, #0x41000
        gemdos #60, a1, w, #0; gemdos #64, w, d0, #4, a2; gemdos #65, a1; gemdos #57, a1
        text a1,\"..\"; gemdos #59, a1; text a1,\"secret\"
        gemdos #61, a1, w, #0; gemdos #63, w, d0, #100, #0x42000; gemdos #76, w, #7"
    expect_exit 0 twinbeam run host/game/game.prg --frames 2 --dump-ram ram
    expect_text stdout "with code 7"
    ! grep -q outside-text ram || fail "$1 was read"
    [ "$(list_host)" = "$before" ] || fail "$1 changed the host: $(list_host)"
}

try 'data\level'
grep -q inside-text ram || fail "its own file was not read"
for path in '..\secret' '\..\secret' 'C:\..\secret' 'data\..\..\secret' '../secret' 'data/../../secret' \
    "$PWD/host/secret" link 'folder\secret' 'folder\..\secret' 'data\far' pipe new '..\new' '.. \secret'; do
    try "$path"
done
