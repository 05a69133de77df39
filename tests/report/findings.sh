# shellcheck shell=bash
# Sourced by the triage tests: small, real campaigns.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

rom_title='</script><script>alert(1)<!--'

# find_in TARGET RUNS FOLDER [OPTION...]
find_in() { expect_exit 1 twinbeam fuzz "$1" --fuzzer random --runs "$2" --out "${@:3}"; }

# find_in_hostile_game FOLDER: the bundled game under a hostile name and title; then it is deleted.
find_in_hostile_game() {
    local rom=$'it\'s <b>\e[31m.sms' place
    cp "$BUILD_DIR/share/twinbeam/alf.sms" "$rom"
    place=$(grep -obUaF Belfry "$rom" | sed -n '1s/:.*//p')
    printf '%s\0' "$rom_title" | dd of="$rom" bs=1 seek="$place" conv=notrunc status=none
    find_in "$rom" 3 "$1" --pair sms2,pbc
    rm "$rom"
}

# multiply CAMPAIGN ID FOLDER: a campaign with a thousand copies of one finding.
multiply() {
    local finding=$1/findings/$2 copies=("$3"/findings/copy-{1000..1999}) copy file text first half
    mkdir -p "${copies[@]}"
    cp "$1/campaign.json" "$3"
    for file in "$finding"/*.png; do
        for first in 0 500; do
            half=("${copies[@]:first:500}")
            tee "${half[@]/%//${file##*/}}" <"$file" >/dev/null
        done
    done
    for file in case.json story.json; do
        text=$(<"$finding/$file")
        for copy in "${copies[@]}"; do
            printf '%s' "${text//\"$2\"/\"${copy##*/}\"}" >"$copy/$file"
        done
    done
}
