# shellcheck shell=bash
# For tests that rebuild one game again and again.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

# build SOURCE NAME=VALUE...: writes game.sms and game.sym.
build() {
    local source=$1 value values=()
    shift
    for value; do values+=(--equ "$value"); done
    "$SOURCE_DIR/scripts/assemble-cartridge" "$SOURCE_DIR/tests/gate/$source.asm" game.sms "${values[@]}"
}

# These games end on a still picture, and telling that from a freeze would take most of the time.
compare_one_pair() { echo 'pair = sms2,pbc' >game.twinbeam; }

start_afresh() { rm -rf twinbeam-out twinbeam-known; }

# fuzz_until ID [OPTION...]
fuzz_until() {
    expect_exit 1 twinbeam fuzz game.sms --fuzzer random --runs 400 --until "$@"
}

# mark FOLDER STATE [OPTION...]: of the campaign's findings.
mark() {
    expect_exit 0 twinbeam mark "twinbeam-out/game.sms/findings/$1" "${@:2}" --reason 'Seen to'
}

expect_list() { [ "$1" = "$2" ] || fail "line ${BASH_LINENO[1]}: got '$1', not '$2': $(cat stderr)"; }

# gate STATUS OUTCOMES [OPTION...]: the outcomes are "id=outcome ...", without notes.
gate() {
    expect_exit "$1" twinbeam gate game.sms --runs 1 --jobs 1 --json "${@:3}"
    expect_list "$(jq -r '[.checks[] | select(.outcome != "note") | .id + "=" + .outcome] | join(" ")' stdout)" "$2"
}

# recheck STATUS OUTCOMES: of the bugs, as "id=outcome>new id ...".
recheck() {
    expect_exit "$1" twinbeam recheck twinbeam-out/game.sms --json
    expect_list "$(jq -r '[.rechecked[] | select(.severity == "bug") |
        [.id + "=" + .outcome] + .now | join(">")] | join(" ")' stdout)" "$2"
}

# triage STATUS STATES [FOLDER...]: of the bugs, as "id=state ...".
triage() {
    expect_exit "$1" twinbeam triage --json "${@:3}"
    expect_list "$(jq -r '[.findings[], .fixed[] | select(.severity == "bug") | .id + "=" + .state] |
        join(" ")' stdout)" "$2"
}

# settle KEY: types the commands that the last result printed under that key.
settle() {
    eval "$(jq -r ".. | .$1? // empty" stdout | sed "s/'WHY'/'Seen to'/; s/--play FILE/--play play.json/")" >/dev/null
}

# play FILE FRAMES BUTTON@FRAME...: each is held for five frames.
play() {
    jq -n --argjson frames "$2" '{format: "twinbeam-case", version: 1,
        target: {kind: "rom", names: ["game.sms"]}, input: {frames: $frames, presses: [$ARGS.positional[] |
        split("@") | {frame: (.[1] | tonumber), length: 5, buttons: .[0]}]}}' --args "${@:3}" >"$1"
}

# stages NAME=VALUE...: builds stages.asm, with these in place of its first build's.
stages() {
    local -A chosen=([LOGO]=60 [FADE]=20 [DELAY]=10 [PACE]=1 [PAD_A]=0 [PAD_B]=0 [SHIFT]=0 [SWAP]=0 [FIX]=0)
    local word words=()
    for word; do chosen[${word%=*}]=${word#*=}; done
    for word in "${!chosen[@]}"; do words+=("$word=${chosen[$word]}"); done
    build stages "${words[@]}"
}

# fuzz_stages: a campaign of one play through the first build, with dirty RAM.
fuzz_stages() {
    play clean.json 500 1@80 down@130 2@150
    # shellcheck disable=SC2016 # a hexadecimal number
    jq '.input.power_on.ram = "$3F"' clean.json >through.json
    expect_exit 1 twinbeam fuzz game.sms --fuzzer random --runs 1 --from through.json --json
}
