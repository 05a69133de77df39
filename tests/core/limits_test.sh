#!/usr/bin/env bash
# Input far past a limit is refused without being taken in: under caps on memory and processor time.
# shellcheck source=tests/lib.sh
source "$SOURCE_DIR/tests/lib.sh"

# The sanitizers reserve terabytes of addresses, so they get a cap of their own.
capped() (
    ulimit -t 60
    grep -q '^TWINBEAM_SANITIZE:BOOL=ON' "$BUILD_DIR/CMakeCache.txt" || ulimit -v 262144
    ASAN_OPTIONS=max_allocation_size_mb=128 exec "$TWINBEAM" "$@"
)

cp "$BUILD_DIR/share/twinbeam/testcard.sms" game.sms
cp game.sms named.sms
truncate -s 3G huge.sms huge.json named.sym
truncate -s 40M packed.sms 'Input Log.txt'
echo 'Platform SMS' >Header.txt
zip -q1 bomb.zip packed.sms
zip -q1 bomb.bk2 Header.txt 'Input Log.txt'
head -c 3000000 /dev/zero | tr '\0' '[' >deep.json
jq '.input.frames = 2000000000' "$SOURCE_DIR/corpus/testcard/ram.json" >frames.json
jq '.input.sprites = [range(20000) | {x: 1, y: 1}]' "$SOURCE_DIR/corpus/sms/mask-collision.json" \
    >sprites.json

expect_refusal 'huge.sms: too large' capped fuzz huge.sms
expect_refusal 'packed.sms is too large' capped fuzz bomb.zip
expect_refusal 'named.sym: too large' capped fuzz named.sms
expect_refusal 'Input Log.txt is too large' capped fuzz game.sms --from bomb.bk2
expect_refusal 'huge.json: too large' capped replay huge.json
expect_refusal 'maximum parsing depth' capped replay deep.json
expect_refusal 'give 1 to 60000' capped replay frames.json
expect_refusal 'the limit is 64' capped replay sprites.json
