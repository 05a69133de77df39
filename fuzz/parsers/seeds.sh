# shellcheck shell=bash
# Sourced by scripts/fuzz-parsers: a few sound files for each parser to start from.

zeros() { head -c "$1" /dev/zero; }

movie_log() {
    printf '%s\r\n' '[Input]' 'LogKey:#Reset|Pause|#P1 Up|P1 B1|' '|..|..|' '|.p|U1|' '[/Input]'
}

# Four bytes of text, one symbol and no relocations.
atari_program() {
    printf '\x60\x1a\0\0\0\4\0\0\0\0\0\0\0\0\0\0\0\x0e' && zeros 10
    printf '\x4e\x71\x4e\x75_main\0\0\0\xa2\0\0\0\0\2\0\0\0\0'
}

# The same symbol, after a text that holds GNU's header.
atari_aout_program() {
    printf '\x60\x1a\0\0\0\x40' && zeros 11 && printf '\x16MiNT' && zeros 33 && printf '\x0c' && zeros 36
    printf '\0\0\0\4\5\0\0\0\0\0\0\2\0\0\0\0_main\0\0\0\0\0'
}

# Four sectors: the parameters, the table, the root folder and that program.
atari_disk() {
    zeros 13 && printf '\1\1\0\1\x10\0\0\0\0\1\0' && zeros 1000
    printf 'GAME    PRG' && zeros 15 && printf '\2\0\x32\0\0\0' && zeros 480
    atari_program && zeros 462
}

# one_finding TWINBEAM CASE [OPTION...]: makes the folder campaign/.
one_finding() {
    "$1" fuzz sms --fuzzer random --from "$2" --runs 1 --out campaign "${@:3}" >/dev/null 2>&1 ||
        [ $? = 1 ]
}

# make_seeds PARSER ROOT TWINBEAM: fills seeds/, and makes any folder that the parser reads.
make_seeds() {
    local root=$2 twinbeam=$3 case=$2/corpus/sms/mask-collision.json
    mkdir -p seeds
    case $1 in
    rom)
        cp "$root/tests/sega/console/vectors/io_mem.sms" seeds/whole
        head -c 600 seeds/whole | tee game.sms >seeds/short
        { zeros 8160 && printf 'SDSC\1\2\0\0\0\0\1\0\2\0\3\0TMR SEGA\0\0\0\0\0\0\0\x4a'; } >seeds/headers
        zip -qX0 seeds/stored.zip game.sms && zip -qX seeds/packed.zip game.sms seeds/short
        ;;
    symbols)
        printf 'DEF _main 0x1234\nDEF s__HEAP 0xC022\nDEF Fa\x24b\x240 0xC004\n' >seeds/sdcc
        printf '_main = \x2406C8 ; addr, public\nlives EQU 0C00AH\n  0000C010  _x  y\n' >seeds/others
        printf 'L:C\x24a.c\x243\x241_0\x243:20A\nL:G\x24f\x240\x240:20A\nL:XG\x24f\x240\x240:213\n' >seeds/cdb
        cp "$root/tests/sega/files/z88dk-debug.map" seeds
        ;;
    wla-symbols) cp "$root"/tests/sega/files/*.sym seeds ;;
    wla-listing) cp "$root/tests/sega/files/wla-lines.lst" seeds ;;
    elf)
        printf 'f: nop\nrts\n' >code.s && m68k-linux-gnu-as -g code.s -o code.o
        m68k-linux-gnu-ld -N -e 0 -Ttext=0x100 code.o -o seeds/linked
        ;;
    movie)
        movie_log >'Input Log.txt' && printf 'Platform SMS\r\nPAL True\r\n' >Header.txt
        cp "$root"/tests/sega/files/*.bk2 seeds
        zip -qX0 seeds/stored.zip ./*.txt && zip -qX seeds/packed.zip ./*.txt
        ;;
    movie-log) movie_log >seeds/log ;;
    program | atari-symbols)
        atari_program >seeds/dri
        atari_aout_program >seeds/aout
        cp "$root/tests/atari/mintelf.prg" seeds/elf
        ;;
    tos-calls)
        { printf '\0\0\0\x3d\0\0\x90\x0c\0\0\0\0GAME.PRG' && zeros 12; } >seeds/open
        { printf '\0\0\0\x3c\0\0\x90\x0c\0\0\0\0NEW' && zeros 17 &&
            printf '\0\0\0\x40\0\6\0\0\1\0\0\0\x90\0' && zeros 18; } >seeds/write
        ;;
    floppy)
        atari_disk >seeds/st
        { printf '\x0e\x0f\0\4\0\0\0\0\0\0\x08\0' && atari_disk; } >seeds/msa
        ;;
    known-*)
        "$twinbeam" mark "$case" accepted --reason seed --known known >/dev/null
        cp "known/mask-collision/${1#known-}.json" seeds
        jq '.target += {names: ["/a/b"], relative: {"/a/b": "../../known"}}' "$case" >seeds/moved
        ;;
    preprocessed)
        printf '%s\n' '# 1 "seeds/text" 1' '# 1 "a\"b\303\266" 1' '# 1 "stdio.h" 1 3 4' >seeds/text
        ;;
    campaign | story)
        one_finding "$twinbeam" "$case"
        find campaign -name "$1.json" -exec cp {} seeds ';'
        ;;
    journal)
        one_finding "$twinbeam" "$case" --first-run 0
        mv campaign/journal . && cp journal/* seeds
        ;;
    arguments)
        printf '%s\n' fuzz game.sms --time 1h30m --seed=0x1f --until a --until b --pal >seeds/fuzz
        printf '%s\n' export case.json -o out.sms >seeds/export
        ;;
    hatari-settings)
        atari_program >game.prg
        echo '{"base": ["game.prg"], "machine": "stf", "memory": 2, "tick": "main+0,0x2",
            "joystick": "@0x70000", "ticks": 20, "lasting": 3, "clean-ram": true, "guard": "8",
            "guard-variable": "main", "sprite-size": "16x24", "by-vbl": false}' >seeds/settings
        ;;
    corpus) mkdir corpus features && printf '\1\0\xff\xff\1\0' >seeds/features ;;
    hatari-answers)
        printf '%s\n' $'CPU=\x24e00030, VBL=12, FrameCycles=64' $'= %101 (bin), #5 (dec), \x245 (hex)' \
            'ERROR: CPU halted' 'Uninitialized exception handler #4!' 'INFO : SPEED: 1' \
            $'CPU=\x241000, VBL=2147483647' '= %0' $'CPU=\x241000, VBL=1' >seeds/text
        ;;
    screenshot)
        { zeros 10 && printf '\x20\0\0\0\0\0\0\0\2\0\0\0\2\0\0\0\1\0\x18\0' && zeros 18; } >seeds/bmp
        ;;
    blastem-answers) printf '>0xC000: a5\n>0xC000: 0\n>0xDFFF: ff\n' >seeds/text ;;
    case) cp "$root"/corpus/sms/*.json seeds ;;
    evidence)
        cp "$(dirname "$twinbeam")/share/twinbeam/alf.sms" game.sms
        for case in bat demo; do
            "$twinbeam" minimize "$root/corpus/alf/$case-death.json" --target game.sms -o case.json >/dev/null 2>&1 || true
            jq -c '.input.frames = 9 | .input.presses = [] | del(.expected.frames)' case.json >seeds/$case
        done
        ;;
    scroll-settings)
        echo '{"sprite-size": "8x8-32x32", "level-size": "64x16", "guard": "none", "stride": 23,
            "left-margin": 1, "ring": 256, "buffers": 2, "fill": "lazy", "speed": 8}' >seeds/settings
        ;;
    engine-settings)
        echo 'level-size=128x32, sprite-size=16x16 tile-edits=no speed=4' >seeds/text
        echo 'play-area=320x184+0+16 stf-step=4x1 stf-rate=1/2 guard=8/8/none/none raster-colours=0/4-7' >seeds/design
        ;;
    settings-file)
        printf '%s\n' '# hints' 'set 0xC010:2 = 300' 'hold = "0xC020=3" ; why' 'progress 0xC000' 'frames: 90' pal >seeds/text
        ;;
    scene-settings) echo '{"pair": "sms1,pbc+no-mode5", "pal": true, "opt-in": ["all"]}' >seeds/settings ;;
    esac
}
