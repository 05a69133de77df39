#!/usr/bin/env bash
# Hints and the settings file, on the platformer whose last level zooms its sprites.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
games=$SOURCE_DIR/tests/platformer
cp "$games"/{deep_last,zoom1}.{sms,noi} .

search() { twinbeam fuzz "$@" --fuzzer random --until sprite-zoom --runs 60 --json; }
zoom='.findings[] | select(.id == "sprite-zoom")'

# The settings file alone takes the search to the last level, and the finding says how.
printf '%s\r\n' '# Start at the end.' 'set level = 4  # of four' 'Progress: _level' 'pal = no' >deep_last.twinbeam
expect_exit 1 search deep_last.sms --out last
expect_text stderr "using the settings in deep_last.twinbeam"
expect_json stdout "$zoom | .hints == [\"set level = 4\"] and .frame < 900"
rm deep_last.twinbeam
expect_exit 1 twinbeam replay last/findings/sprite-zoom
expect_text stdout "found with hints (set level = 4). The same presses do not show it without them"
expect_refusal "needs its hints" twinbeam export last/findings/sprite-zoom -o case.bk2

# A hint that the fault does not need.
expect_exit 1 search zoom1.sms --hold 0xDCEF=5 --out first
expect_exit 1 twinbeam replay first/findings/sprite-zoom --json
expect_json stdout '[.. | .shows_without_hints? | values] | length > 0 and all'
expect_exit 0 twinbeam export first/findings/sprite-zoom -o case.bk2

refused() {
    printf '%s\n' '' "${@:2}" >zoom1.twinbeam
    expect_refusal "$1" twinbeam gate zoom1.sms
}
refused 'zoom1.twinbeam:2: "hlod" is no setting; the keys here are: pair,' 'hlod lives=3'
refused 'zoom1.twinbeam:2: hold: "lifes" is no variable' 'hold lifes=3'
refused '"main" is no variable' 'progress main'
refused 'outside RAM; give an address from 0xC000 to 0xDFFE' 'set 0xDFFF:2=1'
refused '300 does not fit 1 byte' 'set hero_x=300'
refused 'gives no number' 'set level'
refused 'has a hint already' 'set hero_x:2=300' 'hold hero_x+1=0'
refused 'zoom1.twinbeam:3: frames is on line 2 too' 'frames 9' 'frames 10'
refused 'zoom1.twinbeam:2: frames takes a whole number' 'frames many'
refused 'zoom1.twinbeam:2: frames: ' 'frames 0'
cp zoom1.sms $'odd\e.sms'
echo 'frames 0' >$'odd\e.twinbeam'
expect_refusal 'odd?.twinbeam:1: frames: ' twinbeam gate $'odd\e.sms'

# The command line wins, and can do without the file.
expect_exit 1 search zoom1.sms --frames 400 --out own
expect_exit 1 search zoom1.sms --no-settings-file --out plain
expect_json stdout "$zoom | has(\"hints\") | not"
