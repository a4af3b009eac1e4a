#!/usr/bin/env bash
# What the scripts ask of apt and sudo, on machines that stub programs make up.
set -euo pipefail
common=$(realpath "$(dirname "$0")/../scripts/common.sh")
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT

stub() {
    printf '#!/bin/bash\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

mkdir -p bin prefix/lib/pkgconfig prefix/include/gloo
# shellcheck disable=SC2016 # the stubs expand these
{
    stub apt-get 'echo "apt-get $*" >>calls'
    stub sudo 'echo sudo >>calls; [[ $MAY_SUDO ]] && { [[ $1 == -n ]] || exec "$@"; }'
    stub dpkg-query '[[ ${*: -1} == "$INSTALLED" ]] && echo installed'
    stub id 'echo 1000'
}
printf 'Name: cJSON\nDescription: a stub\nVersion: 1\n' >prefix/lib/pkgconfig/libcjson.pc
touch prefix/include/gloo/context.h
unset PKG_CONFIG_PATH CMAKE_PREFIX_PATH
export PATH=$PWD/bin:$PATH PKG_CONFIG_LIBDIR=$PWD/nowhere MAY_SUDO='' INSTALLED=''

# Takes packages. Leaves what was run in `calls`, and what was said in `said`.
need() {
    : >calls
    bash -euo pipefail -c 'source "$0"; need_system_packages "$@"' "$common" "$@" 2>said
}

expect_silence() {
    diff /dev/null calls
    diff /dev/null said
}

PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig need libcjson-dev cmake build-essential
expect_silence
CMAKE_PREFIX_PATH=$PWD/other:$PWD/prefix need libcjson-dev libgloo-dev
expect_silence
INSTALLED=libcurl4-gnutls-dev need libcurl4-openssl-dev
expect_silence

MAY_SUDO=yes need cmake libcjson-dev
grep -x 'apt-get install .*--no-remove .* libcjson-dev' calls

need cmake libcjson-dev libxxhash-dev
diff - calls <<<sudo
grep 'as root: apt-get install --no-remove libcjson-dev libxxhash-dev$' said
grep 'without root: .* CMAKE_PREFIX_PATH' said
