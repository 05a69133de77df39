#!/usr/bin/env bash
# usage: build.sh OUTPUT.sms [-DFIX_ZOOM] [-DFIX_INITIALISER] [-DFIX_VRAM]
# Builds the game with SDCC, and leaves its symbols beside it in OUTPUT.noi.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
output=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp "$here/crt0.s" "$here/orchard.c" "$work"
(
    cd "$work"
    sdasz80 -o crt0.rel crt0.s
    sdcc -mz80 -c "$@" orchard.c
    sdcc -mz80 --no-std-crt0 --code-loc 0x100 --data-loc 0xC010 -o game.ihx crt0.rel orchard.rel
    makebin -S -s 32768 game.ihx game.sms
)
cp "$work/game.sms" "$output"
cp "$work/game.noi" "${output%.sms}.noi"
