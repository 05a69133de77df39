#!/usr/bin/env bash
# A program against its last build, and the files that are part of a build.
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/computer/lib.sh"

# build FOLDER COLOUR BYTES: it shows its file, in colour 1. Colour 9 is not used.
build() {
    mkdir -p "$1"
    printf '%s' "$3" >"$1/SHOWN.DAT"
    assemble "$1/game.prg" "text a1,\"SHOWN.DAT\"; gemdos #61, a1, w, #0; move.w d0,d7; super
        move.w #$2,0xffff8252.w; move.l 0x44e.w,a2; gemdos #63, w, d7, #2, a2"
}

# search STATUS [OPTION...]
search() {
    rm -rf out
    expect_exit "$1" twinbeam fuzz new/game.prg --runs 2 --frames 150 --fuzzer random --out out \
        --json "${@:2}"
}

build old 0x123 ab
build new 0x456 ab
search 0 --base old/game.prg
build new 0x123 ac
search 1 --base old/game.prg --machine stf
expect_json stdout '[.findings[].id] == ["changed-picture"]'
expect_refusal "is for --base" twinbeam fuzz new/game.prg --machine stf

build_hash() {
    search 0
    jq -r .target.hash out/campaign.json
}
first=$(build_hash)
echo notes >new/notes.txt
[ "$(build_hash)" = "$first" ] || fail "a file that the program never names changed its hash"
printf ad >new/SHOWN.DAT
second=$(build_hash)
[ "$second" != "$first" ] || fail "a file that the program reads is not in its hash"
printf x >new/LATER.DAT
[ "$(build_hash)" != "$second" ] || fail "a file of a kind that it names is not in its hash"
