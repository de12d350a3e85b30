#!/usr/bin/env bash
# release.sh [MAVEN_OPTION...] installs the library's jars, linked against glibc 2.28 so that older servers load them.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
# shellcheck source=tools/build.sh
source "$root/tools/build.sh"

glibc=2.28
[[ $(uname -m) == x86_64 ]] || die "The release build is for x86_64, and this machine is $(uname -m)."
need_build_tools
conda_prefix sysroot "sysroot_linux-64=$glibc"
sysroot=$tool_cache/sysroot/x86_64-conda-linux-gnu/sysroot

# Debian's gcc searches the host's libraries before a sysroot's, unless -B puts those first.
CFLAGS="--sysroot=$sysroot -B$sysroot/usr/lib64" \
    maven -pl "$library_modules" clean install -Dmaven.test.skip -DskipTests -Dmaven.javadoc.failOnWarnings \
    -Dnative.target=gatun -Dgatun.nativeBuild="$root/bindings/target/native-release" "$@"
"$root/packaging/symbols.sh" "$root/bindings/target/classes/io/gatun/bindings/loader/linux-x86_64/libgatun.so" "$glibc"
