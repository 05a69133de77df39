#!/usr/bin/env bash
# Runs the docs' quick commands: those that need only bundled files, and end by themselves. Also
# checks that every link between the pages leads somewhere.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

mapfile -t commands < <(sed -n 's/^    \(\$ \)\?twinbeam //p' "$SOURCE_DIR"/docs/*.md |
    grep -E '^(quirks|[a-z]+ corpus/|fuzz [a-z-]+ --until )' | grep -v '^confirm\|\[' | sed 's/ *#.*//' | sort -u)
[ ${#commands[@]} -ge 5 ] || fail "found only these commands: ${commands[*]}"
for command in "${commands[@]}"; do
    read -ra words <<<"$command"
    status=0
    twinbeam "${words[@]}" >stdout 2>stderr || status=$?
    if [ "$status" -gt 1 ] || [ ! -s stdout ]; then fail "twinbeam $command: $(cat stderr)"; fi
done

expect_links_lead_somewhere "$SOURCE_DIR"
