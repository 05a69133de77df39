#!/usr/bin/env bash
# The assembled viewer that exported programs start with is what its source says.
source "$SOURCE_DIR/tests/lib.sh"
command -v m68k-linux-gnu-as >/dev/null || skip "binutils-m68k-linux-gnu is not installed"

viewer=$SOURCE_DIR/harness/atari/export/still_viewer
m68k-linux-gnu-as -m68000 --register-prefix-optional "$viewer.s" -o viewer.o
m68k-linux-gnu-objcopy -O binary viewer.o viewer.bin
cmp viewer.bin "$viewer.bin" || fail "still_viewer.bin is stale; its source says how to make it"
