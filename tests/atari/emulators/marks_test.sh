#!/usr/bin/env bash
# A case that was marked on Hatari with no settings stays there, though the gate runs our own ST.
source "$SOURCE_DIR/tests/lib.sh"
source "$SOURCE_DIR/tests/atari/emulators/lib.sh"

slider spot.prg UNCLEARED
write_case spot.prg '{}' ones none:200
expect_exit 2 twinbeam replay case.json --json
jq --slurpfile result stdout \
    '.expected.finding = ($result[0].findings[0] | {id, severity, causes, symptom, frame})' case.json >kept.json
expect_exit 0 twinbeam mark kept.json fixed --reason 'Mended, or so it seemed'
expect_exit 1 twinbeam gate spot.prg --runs 1 --frames 100 --json
expect_json stdout '[.checks[] | select(.case | startswith("twinbeam-known")).outcome] == ["returned"]'
expect_no_hatari_left
