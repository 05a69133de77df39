# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds. It prints only to stderr.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# packages_for JOB: the packages of that job and of the jobs listed before it.
packages_for() {
    awk -v job="$1" '/^[a-z]/ { if (seen && $1 != job) exit; seen = $1 == job; print $2 }' \
        "$root/scripts/packages"
}

install_packages() {
    local wanted missing as_root=()
    mapfile -t wanted < <(packages_for "$1")
    if ! command -v apt-get >/dev/null; then
        [ -d "$root/build" ] ||
            echo "This is not Debian. Install your system's equivalents of: ${wanted[*]}" >&2
        return
    fi
    mapfile -t missing < <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' |
        sed -n 's/^installed //p' | grep -vxFf - <(printf '%s\n' "${wanted[@]}"))
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    if ! { "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}"; } >&2 </dev/null; then
        echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
        exit 2
    fi
}

# build FOLDER [CMAKE OPTION...]: configures the first time, and whenever options are given.
build() {
    local folder=$root/$1 log
    shift
    [ -d "$folder" ] || echo "Building in $folder" >&2
    if ! log=$({ [ $# = 0 ] && [ -x "$folder/twinbeam" ] || cmake -S "$root" -B "$folder" "$@"; } 2>&1 &&
        cmake --build "$folder" --parallel "$(nproc)" 2>&1); then
        echo "$log" >&2
        exit 2
    fi
}
