# shellcheck shell=bash
# Shared by the tests that fuzz programs on our ST. Sourced after tests/lib.sh.
# shellcheck source=tests/atari/lib.sh
source "$SOURCE_DIR/tests/atari/lib.sh"
command -v m68k-linux-gnu-gcc >/dev/null || skip "gcc-m68k-linux-gnu is not installed"

# compile OUT.prg ARGUMENT...: also leaves OUT.elf.
compile() {
    local example=$SOURCE_DIR/examples/atari-game elf=${1%.prg}.elf
    m68k-linux-gnu-gcc -m68000 -g -O1 -ffreestanding -fno-pic -fno-delete-null-pointer-checks \
        -nostdlib -static -T "$example/prg.ld" \
        -Wl,--emit-relocs,--build-id=none,-z,noexecstack,--no-warn-rwx-segments "${@:2}" -o "$elf"
    "$example/elf-to-prg.sh" "$elf" "$1"
}

# canyon OUT.prg [NAME=VALUE...]: see canyon.c.
canyon() {
    local here=$SOURCE_DIR/tests/atari/computer setting defines=()
    for setting in BUFFERS=2 MARGIN=0 BLITTER=0 SAVES=0 ONE_WAY=0 TWINS=0 START_KEY=0x3d FAULT=0 "${@:2}"; do
        defines+=("-U${setting%=*}" "-D$setting")
    done
    compile "$1" "${defines[@]}" "$here/canyon_start.s" "$here/canyon.c"
}

# strip_program IN.prg: prints it without its symbols. It has no data section.
strip_program() {
    local text symbols
    read -r text _ _ symbols < <(od -An -j2 -N16 -tu4 --endian=big "$1")
    head -c 14 "$1" && printf '\0\0\0\0'
    head -c $((28 + text)) "$1" | tail -c +19
    tail -c +$((29 + text + symbols)) "$1"
}

# write_case PROGRAM FRAMES [FRAME:LENGTH:BUTTONS...]: writes case.json.
write_case() {
    jq -n --arg name "$1" --argjson frames "$2" '{
        format: "twinbeam-case", version: 1, target: {kind: "st", names: [$name]},
        input: {frames: $frames, presses: $ARGS.positional | map(split(":") |
            {frame: (.[0] | tonumber), length: (.[1] | tonumber), buttons: .[2]})}}' \
        --args "${@:3}" >case.json
}

# expect_findings STATUS 'ID ...' [OPTION...]: what a replay of case.json shows.
expect_findings() {
    expect_exit "$1" twinbeam replay case.json --json "${@:3}"
    expect_json stdout "[.findings[].id] | unique | join(\" \") == \"$2\""
}
