#!/usr/bin/env bash
# An installed twinbeam, moved elsewhere, does its jobs and serves other builds.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

cmake --install "$BUILD_DIR" --prefix "$PWD/first place" >install.log
mv "first place" "moved prefix"
prefix="$PWD/moved prefix"
TWINBEAM=$prefix/bin/twinbeam

[ "$(readlink "$TWINBEAM")" = ../lib/twinbeam/twinbeam ] || fail "bin/twinbeam is no relative link"
for file in "$BUILD_DIR"/twinbeam*; do
    [ -d "$file" ] || [ ! -x "$file" ] || [ -f "$prefix/lib/twinbeam/${file##*/}" ] ||
        fail "${file##*/} is not installed"
done
diff -r "$BUILD_DIR/share/twinbeam" "$prefix/lib/twinbeam/share/twinbeam"
[ -z "$(find "$prefix/lib" -type l)" ] || fail "a bundled file is a link into the checkout"

for fuzzer in libfuzzer afl; do
    expect_exit 1 twinbeam fuzz sms --fuzzer "$fuzzer" --seed 1 --runs 300 --out "$fuzzer" --json
    expect_json stdout '.findings | length > 0'
done
expect_exit 1 twinbeam triage libfuzzer
expect_exit 1 twinbeam replay corpus/alf/bat-death.json
expect_links_lead_somewhere "$prefix/share/doc/twinbeam"

# The man page and the completion know the commands and their options.
zcat "$prefix/share/man/man1/twinbeam.1.gz" >twinbeam.1
expect_text twinbeam.1 '.SS triage'
expect_text twinbeam.1 '\-\-animation FILE'
# shellcheck source=/dev/null
. "$prefix/share/bash-completion/completions/twinbeam"
expect_completion() {
    local want=$1
    shift
    COMP_WORDS=(twinbeam "$@") COMP_CWORD=$#
    _twinbeam twinbeam "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    [ "${COMPREPLY[*]}" = "$want" ] || fail "'$*' completes to '${COMPREPLY[*]}', not '$want'"
}
expect_completion triage tri
expect_completion --animation replay --an
expect_completion scroll-ghost fuzz scroll-g
expect_completion install.log fuzz inst
expect_completion "" fuzz --out scroll-g

export PKG_CONFIG_PATH=$prefix/share/pkgconfig
eval "cc -fsyntax-only $(pkg-config --cflags twinbeam)" '"$SOURCE_DIR/examples/scroller/engine.c"'

# A user's project gates its scroller, which passes until it loses its clip.
cp -r "$SOURCE_DIR/tests/install/project" "$SOURCE_DIR/examples/scroller/engine.c" .
mv engine.c project
cmake -S project -B built -DCMAKE_PREFIX_PATH="$prefix" >configure.log
cmake --build built >build.log
expect_exit 0 ctest --test-dir built --parallel 2 --output-on-failure
expect_text stdout "0 tests failed out of 2"
sed -i '/THE CLIP/d' project/engine.c
expect_exit 8 ctest --test-dir built --output-on-failure
expect_text stdout buffer-fold
expect_text stdout "twinbeam replay '$PWD/built/twinbeam-out/scroller.gate/"

echo 'twinbeam_add_gate(unloadable TARGET engine)' >>project/CMakeLists.txt
expect_exit 1 cmake built
expect_text stderr 'engine is neither SHARED nor a MODULE'
