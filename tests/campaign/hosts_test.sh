#!/usr/bin/env bash
# A campaign over two sshd on loopback ports gives the findings of a local one, though one host is
# stopped half-way.
# shellcheck source=tests/campaign/lib.sh
. "$SOURCE_DIR/tests/campaign/lib.sh"

sshd=$(PATH=$PATH:/usr/sbin command -v sshd) || skip "sshd is not installed"
command -v parallel >/dev/null || skip "GNU parallel is not installed"
[ "$(id -u)" != 0 ] || mkdir -p /run/sshd # which sshd needs when it is root

# ssh's and rsync's own settings are no place for a name with a space.
net=$(mktemp -d /tmp/twinbeam-hosts.XXXXXX)
cleanup() {
    for host in a b; do ssh -F "$net/ssh" -O exit $host 2>/dev/null || true; done
    cat "$net"/*.pid 2>/dev/null | xargs -r kill 2>/dev/null || true
    rm -rf "$net"
}
ssh-keygen -q -t ed25519 -N '' -f "$net/key"

# Each host keeps to a home of its own. Once it has started `limit` shards, it goes down in the next.
cat >"$net/session" <<'SESSION'
cd || exit
case $SSH_ORIGINAL_COMMAND in
*perl*)
    echo >>shards
    if [ -f limit ] && [ "$(wc -l <shards)" -gt "$(cat limit)" ]; then
        kill "$(cat "$HOME.pid")" "$PPID"
        exit 255
    fi
    ;;
esac
exec sh -c "$SSH_ORIGINAL_COMMAND"
SESSION

start_host() {
    local port
    mkdir "$net/$1"
    for _ in $(seq 20); do
        port=$((20000 + RANDOM % 10000))
        "$sshd" -f /dev/null -h "$net/key" -E "$net/$1.log" -o "ListenAddress=127.0.0.1:$port" \
            -o "PidFile=$net/$1.pid" -o "AuthorizedKeysFile=$net/key.pub" -o StrictModes=no \
            -o "UsePAM=$([ "$(id -u)" = 0 ] && echo yes || echo no)" -o PasswordAuthentication=no \
            -o KbdInteractiveAuthentication=no -o "SetEnv=HOME=$net/$1" \
            -o "ForceCommand=sh $net/session"
        await grep -q 'Server listening\|Cannot bind' "$net/$1.log"
        grep -q 'Server listening' "$net/$1.log" && break
        rm "$net/$1.log"
    done
    printf 'Host %s\n HostName 127.0.0.1\n Port %s\n' "$1" "$port" >>"$net/ssh"
}
start_host a
start_host b
cat >>"$net/ssh" <<CONFIG
Host *
 IdentityFile $net/key
 IdentityAgent none
 UserKnownHostsFile /dev/null
 StrictHostKeyChecking no
 BatchMode yes
 LogLevel error
 KexAlgorithms curve25519-sha256
 ControlMaster auto
 ControlPath $net/%n.socket
 ControlPersist 60
CONFIG
export PARALLEL_SSH="ssh -F $net/ssh" PARALLEL_HOME=$net

toy="it's \$(touch ran) {} {= system('touch ran') =}.toy"
echo seven teens blink common rare >"$toy"
# shellcheck disable=SC2016 # it must stay text
search=(fuzz "$toy" --fuzzer random --runs 2000 --colour '; touch ran; `touch ran`' --json)
expect_exit 1 twinbeam "${search[@]}" --out here
mv stdout here.json

echo 1 >"$net/b/limit"
expect_exit 1 twinbeam "${search[@]}" --out 'there {}' --hosts 1/a,1/b
[ "$(wc -l <"$net/b/shards")" = 2 ] || fail "host b was not stopped in its second shard"
findings='[.runs, .ungrouped, (.findings[] | del(.case))]'
diff <(jq "$findings" here.json) <(jq "$findings" stdout) || fail "the hosts found something else"
expect_whole there*/findings/*/case.json
[ -z "$(find . "$net" -name ran)" ] || fail "a name ran as a command"

# This machine as a host, with a guided fuzzer, a starting point and a settings file to leave out.
echo nonsense >"$toy.twinbeam"
HOME=$net expect_exit 1 twinbeam fuzz "$toy" --runs 3 --from here/findings/teens/case.json \
    --out local --hosts 1/: --no-settings-file --json
rm "$toy.twinbeam"
expect_json stdout '.runs == 3 and (.findings[] | select(.id == "teens").first_run == 0)'

expect_exit 2 twinbeam fuzz "$toy" --runs 1 --out nowhere --hosts 1/b
expect_text stderr 'no host finished'

# An Atari program takes its data along. This one crashes only once it has opened its file.
# shellcheck source=tests/atari/lib.sh
. "$SOURCE_DIR/tests/atari/lib.sh"
mkdir -p atari/levels && echo one >atari/levels/first.dat
assemble atari/game.prg 'text a1,"LEVELS\134FIRST.DAT"; gemdos #61, a1, w, #0; tst.l d0; bmi .; illegal'
expect_exit 1 "$BUILD_DIR/twinbeam" fuzz atari/game.prg --fuzzer random --runs 1 --out data --hosts 1/a --json
expect_json stdout '[.findings[].id] == ["crash-illegal-instruction"]'
