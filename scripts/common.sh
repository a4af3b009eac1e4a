# shellcheck shell=bash disable=SC2034 # the variables are for the scripts that source this
# What the scripts share. All they print goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=${XDG_CACHE_HOME:-$HOME/.cache}/inquit/venv
build_packages=(build-essential cmake ninja-build pkg-config libglib2.0-dev libcjson-dev
    libarchive-dev libcurl4-openssl-dev libsentencepiece-dev libxxhash-dev libxml2-dev libcmark-dev
    libxlsxwriter-dev)
libtorch_packages=(libhdf5-dev libgloo-dev)
test_packages=(libcunit1-dev xz-utils)
# The kernels for Arm are tested in an emulator.
[[ $(uname -m) != x86_64 ]] || test_packages+=(qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross)
fuzz_packages=(clang libclang-rt-dev)
torch_for_users=torch==2.11.0
lint_packages=(clang-format clang-tidy shellcheck)
lint_python_packages=(ruff==0.17.8 mypy==2.5.0)

say() {
    echo "inquit: $*" >&2
}

# Without apt nothing is installed, and CMake names what it misses.
need_system_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    say "installing with apt: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq </dev/null >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" </dev/null >/dev/null
}

# Takes pip's arguments. The environment also sees the packages of the Python that made it.
need_python_packages() {
    if [[ ! -x $venv/bin/pip ]]; then
        need_system_packages python3-venv
        python3 -m venv --system-site-packages "$venv"
    fi
    "$venv/bin/pip" install -q --no-index "$@" &>/dev/null && return
    say "installing with pip into $venv: $*"
    "$venv/bin/pip" install -q --disable-pip-version-check --no-compile "$@" </dev/null >&2
}

conda_installer() {
    type -P micromamba mamba conda | head -n 1 || true
}

# Takes a folder for a new environment, and its packages.
need_conda_packages() {
    say "installing from conda-forge into $1: ${*:2}"
    "$(conda_installer)" create -q -y -p "$1" --override-channels -c conda-forge "${@:2}" </dev/null >&2
}
