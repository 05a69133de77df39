#!/usr/bin/env bash
# The forms in which users hand over an engine, and what they are told when it will not do.
# shellcheck source=tests/atari/scroller/lib.sh
source "$SOURCE_DIR/tests/atari/scroller/lib.sh"

build() { cc -O1 -shared -fPIC -I "$SOURCE_DIR/include" "$@"; }
try() { twinbeam fuzz "$@" --fuzzer random --runs 1 --out refused; }

# An engine and a header frozen at version 1, as source and prebuilt.
frozen=$SOURCE_DIR/tests/atari/scroller/version1
expect_causes '' 20 "$frozen/engine.c"
build "$frozen/engine.c" -o frozen.so
expect_causes '' 20 frozen.so

sed '/THE CLIP/d' "$example" >ghost.c
build ghost.c -o ghost.so
expect_causes buffer-fold 24 ghost.so --play-frames 16
expect_json out/findings/buffer-fold/story.json '.. | .facts? // empty | .stride == 23 and .sprite == 0'

# Several files, saved on Windows. The compiler builds again only when a file or a header changes.
printf '\xEF\xBB\xBF' | cat - <(sed 's/^    show(st, screen);/    show(st, screen + offset());/; 3a int offset(void);' "$example" | sed 's/$/\r/') >'main part.c'
printf '#include "offset.h"\nint offset(void) { return OFFSET; }\n' >offset.c
echo '#define OFFSET 0' >offset.h
printf '#!/bin/sh\necho "$*" >>"%s/calls"\nexec cc "$@"\n' "$PWD" >counting-cc
chmod +x counting-cc
export TWINBEAM_CC=$PWD/counting-cc
expect_causes '' 4 'main part.c' offset.c --jobs 2
expect_causes '' 4 'main part.c' offset.c
[ "$(grep -c -- -shared calls)" = 1 ] || fail "it was built more than once: $(cat calls)"
mkdir -p twinbeam-known/offset.c
expect_exit 0 twinbeam gate 'main part.c' offset.c --runs 1
expect_text stdout 'in twinbeam-known/offset.c.'
echo '#define OFFSET 640' >offset.h
rm -rf out
expect_exit 1 twinbeam fuzz 'main part.c' offset.c --fuzzer random --runs 1 --out out --play-frames 2
expect_text stdout 'The STf is wrong'
unset TWINBEAM_CC

# Against a base, any change of picture counts, and nothing else does.
expect_causes '' 12 ghost.c --base ghost.so --play-frames 16
expect_causes changed-picture 24 "$example" --base ghost.so --play-frames 16
expect_text out/findings/changed-picture/finding.txt 'the new version is right there and the base is wrong'

# A base that crashes leaves nothing to compare with, which is no pass.
printf '#include <twinbeam/scroller.h>\nstatic void f(twinbeam_st_t *s, const twinbeam_frame_t *p) { __builtin_trap(); }\n%s\n' \
    'const twinbeam_scroller_t twinbeam_scroller = {.version = 1, .frame = f};' >dead.c
expect_exit 2 twinbeam fuzz ghost.so --base dead.c --fuzzer random --runs 2 --play-frames 2 --out dead --json
expect_json stdout '.findings == [] and (.caution | test("in 2 of 2 runs the base crashes"))'

echo 'int broken(void) { return missing_name; }' >broken.c
expect_exit 2 try broken.c
expect_text stderr 'broken.c:1:27: error:'
expect_text stderr 'broken.c: does not compile'

# expect_declaration_refused TEXT FIELDS
expect_declaration_refused() {
    printf '#include <twinbeam/scroller.h>\nstatic void f(twinbeam_st_t *s, const twinbeam_frame_t *p) {}\n%s\n' \
        "const twinbeam_scroller_t twinbeam_scroller = {$2};" >declared.c
    expect_refusal "$1" try declared.c
}
expect_declaration_refused 'version 3 of twinbeam/scroller.h' '.version = 3, .frame = f'
expect_declaration_refused 'no frame function' '.version = 1'
expect_declaration_refused 'settings.sped: unknown key' '.version = 1, .frame = f, .settings = "sped=4"'
: >empty.c
expect_refusal 'empty.c: defines no twinbeam_scroller' try empty.c
head -c 600 ghost.so >cut.so
expect_refusal 'cut.so: ' try cut.so
echo text >text.so
expect_refusal 'text.so: is no shared library' try text.so
expect_refusal '--stride: does not apply here' try ghost.so --stride 23
[ ! -e refused ] || fail "a refused engine left a campaign folder"

# A change to a header makes a new build, wherever the engine lies; so a campaign sees the fix.
mkdir 'a "quoted" földer'
cd 'a "quoted" földer'
{ echo '#include "choice.h"' && sed '/THE CLIP/s/^/if (CLIP)/' "$example"; } >engine.c
echo '#define CLIP 0' >choice.h
expect_causes buffer-fold 24 engine.c --play-frames 16
cp -r . ../elsewhere
expect_exit 1 twinbeam replay ../elsewhere/out/findings/buffer-fold
[ ! -s stderr ] || fail "a copy is another build: $(cat stderr)"
echo '#define CLIP 1' >choice.h
expect_exit 0 twinbeam fuzz engine.c --play-frames 16 --fuzzer random --runs 1 --out out
expect_text stderr 'fixed    buffer-fold'
