#!/usr/bin/env bash
# Our own models pass the gate, against the findings kept in corpus/known. After a deliberate change
# to a model, run the command that the failure prints.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

for target in sms self-check scroll-ghost scroll-fixed; do
    expect_exit 0 twinbeam gate "$target" --known "$SOURCE_DIR/corpus/known/$target" --runs 2000
done

# Without what is known, the same budget fails.
expect_exit 1 twinbeam gate scroll-ghost --known nothing --runs 200
expect_text stdout 'FAIL buffer-fold'
