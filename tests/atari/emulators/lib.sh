# shellcheck shell=bash
# Shared by the tests that run Hatari. Sourced after tests/lib.sh.
command -v hatari >/dev/null || skip "hatari is not installed"
command -v m68k-linux-gnu-gcc >/dev/null || skip "gcc-m68k-linux-gnu is not installed"

mkdir tmp
export TMPDIR=$PWD/tmp

# link_program OUT.prg OBJECT...
link_program() {
    local example=$SOURCE_DIR/examples/atari-game
    m68k-linux-gnu-ld --emit-relocs --no-warn-rwx-segments -T "$example/prg.ld" "${@:2}" -o linked.elf
    "$example/elf-to-prg.sh" linked.elf "$1"
}

# slider OUT.prg [SYMBOL...]: builds slider.s with these symbols defined.
slider() {
    local symbol defines=()
    for symbol in "${@:2}"; do defines+=(--defsym "$symbol=1"); done
    m68k-linux-gnu-as -m68000 "${defines[@]}" "$SOURCE_DIR/tests/atari/emulators/slider.s" -o slider.o
    link_program "$1" slider.o
}

# write_case PROGRAM SETTINGS RAM HOLD:TICKS...: writes case.json.
write_case() {
    jq -n --arg name "$1" --argjson settings "$2" --arg ram "$3" '{
        format: "twinbeam-case", version: 1,
        target: {kind: "hatari", names: [$name], settings: $settings},
        input: {ram: $ram, joystick: $ARGS.positional | map(split(":") |
            {hold: .[0], ticks: (.[1] | tonumber)})}}' --args "${@:4}" >case.json
}

# expect_findings STATUS 'SEVERITY:ID ...' [OPTION...]: what a replay of case.json shows.
expect_findings() {
    expect_exit "$1" twinbeam replay case.json --json "${@:3}"
    expect_json stdout "[.findings[] | .severity + \":\" + .id] | join(\" \") == \"$2\""
}

# Each Hatari runs in a folder under TMPDIR, which goes when it does.
expect_no_hatari_left() {
    [ -z "$(find /proc/[0-9]*/cwd -maxdepth 0 -lname "$TMPDIR/*" 2>/dev/null)" ] ||
        fail "a Hatari is still running"
}
