# shellcheck shell=bash
# Sourced by the scroll tests in place of tests/lib.sh.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

export XDG_CACHE_HOME=$scratch/cache
export example=$SOURCE_DIR/examples/scroller/engine.c

# expect_causes 'CAUSE...' RUNS ARGUMENT...: a blind search finds these causes and no others.
# The result is left in the file stdout, and the findings in out/.
expect_causes() {
    local causes=$1 runs=$2 status=1
    shift 2
    [ -n "$causes" ] || status=0
    rm -rf out
    expect_exit $status twinbeam fuzz "$@" --fuzzer random --runs "$runs" --out out --json
    [ "$(jq -r '[.findings[].causes[]] | unique | join(" ")' stdout)" = "$causes" ] ||
        fail "$* shows $(jq -c '[.findings[].id]' stdout), not '$causes'"
}
