#!/usr/bin/env bash
# A crash, a hang or a stray write in a user's engine is a minimised finding, and the search goes on.
# shellcheck source=tests/atari/scroller/lib.sh
source "$SOURCE_DIR/tests/atari/scroller/lib.sh"

mischief=$SOURCE_DIR/tests/atari/scroller/engines/mischief.c

# expect_fault CAUSE TEXT CODE
expect_fault() {
    expect_causes "$1" 6 "$mischief" --define "MISCHIEF=$3" --play-frames 4
    expect_json stdout '.runs == 6 and (.findings[0].size | .frames == 2 and .sprites == 2)'
    expect_text "out/findings/$1/finding.txt" "$2"
}

# It aborts if a static or its state survives a run. What it prints stays out of the result.
expect_causes '' 12 "$mischief" --define 'MISCHIEF=puts("{"), fflush(stdout)'

expect_fault crash SIGSEGV '*(volatile int *)8 = 1'
expect_text out/findings/crash/finding.txt 'mischievous_frame at mischief.c:'
expect_exit 1 twinbeam replay out/findings/crash/case.json --json
expect_json stdout '.reproduced and .hashes_match'
expect_fault crash 'ends its process' 'exit(0)'
expect_fault write-outside-ram '1 byte before address 0' 'st->ram[-1] = 1'
expect_fault write-outside-ram 'FF8201' 'st->ram[0xFF8201] = 1'
expect_fault write-outside-ram 'the level' '*(uint8_t *)st->level->map = 1'
expect_fault bad-register-write 'FF8260' 'st->write(st, 0, 0xFFFF8260, 1)'

# One loop burns fuel and the other does not. Shrinking either would only repeat the wait.
for loop in 'while (st->ram_end) st->ram[0]++' 'for (;;)'; do
    jq -n --arg file "$mischief" --arg code "MISCHIEF=$loop" '{format: "twinbeam-case", version: 1,
        target: {kind: "scroll", names: [$file], settings: {define: [$code]}},
        input: {camera_x: "8 0 0", sprites: [{hero: true}, {x: 0, y: 0}]}}' >hang.json
    expect_exit 1 twinbeam replay hang.json --json
    expect_json stdout '[.findings[] | [.id, .frame]] == [["hang", 2]]'
done

# A crash on one machine does not hide a wrong picture on the other.
sed 's/^    show(st, screen);/    __builtin_trap();/; /THE CLIP/d' "$example" >both.c
expect_causes 'buffer-fold crash' 20 both.c --play-frames 16
