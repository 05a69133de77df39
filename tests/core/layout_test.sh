#!/usr/bin/env bash
# The layout that docs/architecture.md describes: includes point one way, game/ knows no hardware,
# the makers stay apart, and a type's name has one meaning.
source "$SOURCE_DIR/tests/lib.sh"

# Prints "FOLDER INCLUDED-FOLDER" for each include between two folders of the tree at $1.
# A model counts as one folder, with its parts.
folder_includes() {
    (cd "$1" && grep -rE --include='*.[ch]' '^#include "(harness|models)/' harness models) |
        sed -E 's|/[^/]*:#include "(.*)/[^/]*".*| \1|; s|(models/[^/ ]*)[^ ]*|\1|g' |
        awk '$1 != $2' | sort -u
}

# Prints whatever breaks a rule.
breaches() {
    folder_includes "$1" >includes
    { tsort includes >/dev/null || true; } 2>&1
    grep -E '^models[^ ]* harness' includes || true
    grep -E '^[a-z]*/sega[^ ]* [a-z]*/atari|^[a-z]*/atari[^ ]* [a-z]*/sega' includes || true
    grep -E '^harness/(base|source|core|game|report|store|marks|search|campaign|hosts|gate|triage) ' includes |
        grep -E ' (harness/(sega|atari)|models/)' | grep -v ' models/common$' || true
    grep -rniwE 'sega|genesis|atari|hatari|libretro|z80|68000|vdp|vram|vbl' "$1/harness/game" || true
    grep -rhoP --include='*.[ch]' '^(\} |typedef (?!struct \w+ \w+;)[^(]*[ *])\K\w+_t(?=;)' "$1/harness" "$1/models" |
        sort | uniq -d
}

found=$(breaches "$SOURCE_DIR")
[ -z "$found" ] || fail "$found"

echo "Each rule can fail."
while read -r file line; do
    rm -rf tree
    mkdir tree
    cp -r "$SOURCE_DIR/harness" "$SOURCE_DIR/models" tree
    echo "$line" >"tree/$file"
    [ -n "$(breaches tree)" ] || fail "$file may hold $line"
done <<'END'
harness/base/new.c #include "harness/core/target.h"
models/z80/new.c #include "harness/base/hash.h"
harness/atari/formats/new.c #include "harness/sega/formats/bk2.h"
harness/game/new.c #include "models/m68k/m68k.h"
harness/game/new.c /* as on a Genesis */
harness/gate/new.c } target_kind_t;
END
