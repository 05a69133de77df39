#!/usr/bin/env bash
# A scene that a person has edited either runs or is refused with the key at fault.
# shellcheck source=tests/lib.sh
# shellcheck disable=SC2016 # dollar signs are hexadecimal here
source "$SOURCE_DIR/tests/lib.sh"

edit() { jq "$1" "$SOURCE_DIR/corpus/sms/mask-collision.json" >case.json; }
refused() {
    edit "$1"
    expect_refusal "$2" twinbeam replay case.json
}

edit '.input = {registers: "26c0fffffffffb000000ff", sprites: [{x: "$07"}]}'
expect_exit 1 twinbeam replay case.json --json
expect_json stdout '.reproduced and .hashes_match'

refused '.input.frames = 0' 'input.frames: 0 is out of range; give 1 to 100'
refused '.input.registers = "26 C0"' 'input.registers: has 2 bytes; give all 11'
refused '.input.cram |= "40" + .[2:]' 'input.cram: byte 0, 40, is out of range'
refused '.input.sprites[0].x = 256' 'input.sprites[0].x: 256 is out of range'
refused '.input.sprites[0].color = 2' 'input.sprites[0].color: unknown key'
refused '.input.sprites = [range(65) | {}]' 'input.sprites: has 65 items; the limit is 64'
refused '.input.operations = [{do: "poke"}]' 'operations[0].do: "poke" is unknown'
refused '.input.operations = [{do: "read-data", value: 1}]' 'operations[0].value: unknown key'
refused '.input.operations = [{do: "set-cram", entry: 1}]' 'operations[0].value: is missing'
refused '.input.operations = [{do: "read-data", frame: 2}]' 'operations[0].frame: 2 is out of range'
refused '.input.operations = [{do: "read-data", line: 262}]' 'operations[0].line: 262 is out of range'

edit '.input.operations = [{do: "read-data", line: 262}] | .target.settings.pal = true'
expect_exit 1 twinbeam replay case.json

refused '.target.settings.pair = "sms2"' 'pair: must be two machines'
refused '.target.settings.pair = "sms2,gg"' '"gg" is no machine'
refused '.target.settings.pair = "sms2+zoom,pbc"' '"zoom" is no switch'
refused '.target.settings["opt-in"] = ["mode5"]' '"mode5" is no opt-in switch'
touch game.sms
refused '.target.names += ["game.sms"]' 'takes no file'
edit .
TWINBEAM_RENDERER=sse9 expect_refusal 'TWINBEAM_RENDERER: "sse9" is unknown' twinbeam replay case.json
