#!/usr/bin/env bash
# The command reference is what the program's tables say.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

expect_exit 0 twinbeam manual markdown
diff -u "$SOURCE_DIR/docs/commands.md" stdout ||
    fail "docs/commands.md is stale; run: build/twinbeam manual markdown > docs/commands.md"
expect_refusal "unknown format" twinbeam manual pdf
