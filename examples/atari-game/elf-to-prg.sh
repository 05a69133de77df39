#!/usr/bin/env bash
# Usage: elf-to-prg.sh IN.elf OUT.prg
# Wraps a program linked with prg.ld and --emit-relocs as an Atari executable with GST symbols.
set -euo pipefail
elf=$1 prg=$2 tools=m68k-linux-gnu
trap 'rm -f "$prg.bin" "$prg.o"' EXIT

symbols() {
    $tools-nm -n "$elf" | while read -r offset type name; do
        case $type in
        [Tt]) section=0xa248 ;;
        [Bb]) section=0xa148 ;;
        *) continue ;;
        esac
        echo "1: .ascii \"${name:0:8}\"; .org 1b + 8; .word $section; .long 0x$offset"
        echo ".ascii \"${name:8:14}\"; .org 1b + 28"
    done
}

# The first offset is a long. Each later one is a distance, in which a byte of 1 stands for 254.
relocations() {
    local last=0 offset type _
    while read -r offset _ type _; do
        [ "$type" = R_68K_32 ] || continue
        offset=$((16#$offset))
        if ((last == 0)); then
            echo ".long $offset"
        else
            for (( ; offset - last > 254; last += 254)); do echo ".byte 1"; done
            echo ".byte $((offset - last))"
        fi
        last=$offset
    done < <($tools-readelf -rW "$elf" | sed -n "/'.rela.text'/,/^\$/p" | sort)
    echo ".long 0"
}

$tools-objcopy -O binary -j .text "$elf" "$prg.bin"
bss=$($tools-size -A "$elf" | awk '$1 == ".bss" { size = $2 } END { print size + 0 }')
$tools-as -o "$prg.o" <<END
.word 0x601a
.long symbols - text, 0, $bss, relocations - symbols
.long 0, 1 | reserved; fast load, so free RAM is not cleared
.word 0
text: .incbin "$prg.bin"
symbols:
$(symbols)
relocations:
$(relocations)
END
$tools-objcopy -O binary -j .text "$prg.o" "$prg"
