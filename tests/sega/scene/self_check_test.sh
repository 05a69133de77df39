#!/usr/bin/env bash
# Fuzzes each fast renderer that this processor runs against the plain one.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

renderers=(portable)
if grep -qw avx2 /proc/cpuinfo; then renderers+=(avx2); fi

for renderer in "${renderers[@]}"; do
    expect_exit 0 twinbeam fuzz self-check --renderer "$renderer" --fuzzer random --runs 1000 \
        --out "$renderer" --json
    expect_json stdout '.runs == 1000 and .frame_pairs > .runs and .findings == []'
done

expect_refusal 'plain is the reference itself' twinbeam fuzz self-check --renderer plain --runs 1
