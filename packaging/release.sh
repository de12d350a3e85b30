#!/usr/bin/env bash
# release.sh [MAVEN_OPTION...] installs the library's jars with native code for all six platforms, and checks that code.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
# shellcheck source=tools/build.sh
source "$root/tools/build.sh"
# shellcheck source=tools/cross.sh
source "$root/tools/cross.sh"

[[ $(uname -sm) == "Linux x86_64" ]] || die "The release is built on Linux for x86-64, and this machine is $(uname -sm)."
need_cross_tools
maven -Prelease -pl "$library_modules" clean install -Dmaven.test.skip -DskipTests -Dmaven.javadoc.failOnWarnings "$@"

for target in "$root"/cmake/targets/*.cmake; do
    platform=$(basename "$target" .cmake)
    for header in "$root"/{.,integrations/*}/native/include/*.h; do
        [[ -f $header ]] || continue
        name=$(basename "$header" .h)
        library=$(find "$root"/{bindings,integrations/*}/target/release/classes -path "*/$platform/*$name.*" 2>/dev/null || true)
        "$root/packaging/symbols.sh" "${library:?there is no $name for $platform}" "$header" 2.28
    done
done
