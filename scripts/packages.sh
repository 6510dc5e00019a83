# shellcheck shell=bash
# Sourced by the other scripts. They speak on standard error, since standard output is the product's.

say() {
    echo "$*" >&2
}

die() {
    say "Error: $*"
    exit 1
}

cache_folder() {
    echo "${XDG_CACHE_HOME:-$HOME/.cache}/headway"
}

conda_tool() {
    command -v micromamba || command -v mamba || command -v conda
}

# Installs conda-forge's packages into a new prefix: from_conda_forge PREFIX PACKAGE…
from_conda_forge() {
    "$(conda_tool)" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
        "${@:2}" </dev/null >&2
}

# Installs those of the Debian packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "This is not Debian or Ubuntu, so nothing is installed. Headway needs the equivalents of: $*"
        return
    fi
    local installed package missing=() as_root=()
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    say "Installing Debian packages: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null ||
            die "sudo is missing. As root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    # One broken source in the list must not stop packages from the others.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2 ||
        die "The packages could not be installed. See apt's message above."
}
