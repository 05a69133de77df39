#!/usr/bin/env bash
# In a repository of its own the example passes the gate, fails it once its clip is gone, and
# git bisect names that commit.
# shellcheck source=tests/atari/scroller/lib.sh
source "$SOURCE_DIR/tests/atari/scroller/lib.sh"

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
commit() { git -c user.name=test -c user.email=test@example.com commit -qam "$1"; }
gate=("$TWINBEAM" gate engine.c --runs 30)

git init -q .
cp "$example" engine.c
git add engine.c
commit 'Add the engine'
expect_exit 0 "${gate[@]}"
for change in 'Before' 'Remove the clip' 'After'; do
    echo "/* $change */" >>engine.c
    if [ "$change" = 'Remove the clip' ]; then sed -i '/THE CLIP/d' engine.c; fi
    commit "$change"
done
expect_exit 1 "${gate[@]}"
expect_text stdout buffer-fold

git bisect start HEAD HEAD~3 >/dev/null
git bisect run "${gate[@]}" >bisect.log 2>&1 || fail "git bisect failed: $(cat bisect.log)"
[ "$(git log -1 --format=%s refs/bisect/bad)" = 'Remove the clip' ] || fail "$(cat bisect.log)"
