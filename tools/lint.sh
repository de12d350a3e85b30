#!/usr/bin/env bash
# lint.sh lint|format [MAVEN_OPTION...] checks or formats all written code. Generated code is left alone.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
# shellcheck source=tools/build.sh
source "$root/tools/build.sh"
cd "$root"

mapfile -t c_files < <(find native integrations/imageio/native kernels benchmarks/src/main/c -name '*.[ch]' -o -name '*.cl')

format() {
    need_programs clang-format
    clang-format -i "${c_files[@]}"
    maven --quiet -Pspark spotless:apply "$@"
}

lint() {
    local scripts
    need_programs clang-format clang-tidy shellcheck
    mapfile -t scripts < <(find . \( -name target -o -name '.?*' \) -prune -o -name '*.sh' -print)
    shellcheck --external-sources dev .ci/run "${scripts[@]}"
    clang-format --dry-run --Werror "${c_files[@]}"
    maven -Plint test-compile "$@"
    # clang-tidy reads the compile commands that the build above wrote. Unless its settings are named, it
    # passes over a mistake in them and checks almost nothing. Windows' code needs that system's headers.
    find native -name windows -prune -o -name '*.c' -print0 |
        xargs -0 -n 4 -P "$(nproc)" clang-tidy --config-file=.clang-tidy --quiet --warnings-as-errors='*' -p bindings/target/native
    clang-tidy --config-file=.clang-tidy --quiet --warnings-as-errors='*' -p bindings/target/native-decoders \
        integrations/imageio/native/{src,tests}/*.c
    clang-tidy --config-file=.clang-tidy --quiet --warnings-as-errors='*' benchmarks/src/main/c/*.c --
    say "The checks found nothing."
}

"$@"
