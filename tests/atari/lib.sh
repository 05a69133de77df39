# shellcheck shell=bash
# Shared by the scripts that run programs on our ST. Sourced after tests/lib.sh.
command -v m68k-linux-gnu-as >/dev/null || skip "binutils-m68k-linux-gnu is not installed"

# assemble OUT.prg CODE: see prelude.s.
assemble() {
    printf '.include "prelude.s"\nprogram\n%s\nbra .\n.even\nend:\n' "$2" |
        m68k-linux-gnu-as -m68000 --register-prefix-optional -I "$SOURCE_DIR/tests/atari" -o code.o
    m68k-linux-gnu-objcopy -O binary code.o "$1"
}
