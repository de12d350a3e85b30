#!/usr/bin/env bash
# layers.sh SOURCE_FOLDER OBJECT... fails on a cycle between the library's modules, and on an include or a call that
# goes against the layers. A module is a .c file with its header.
set -euo pipefail
export LC_ALL=C

# Each prints lines of "USER USED".
includes() (
    cd "$1"
    grep -r --include='*.[ch]' '^ *# *include' . | sed -E 's|^\./(.*)\.[ch]:[^"<]*"?(<?[^">]*)\.h[">].*|\1 \2|'
)
calls() {
    nm --extern-only --portability --print-file-name "$@" | sed -E 's|^.*\.dir/[./]*src/(.*)\.c\.o:|\1|' |
        awk '$3 == "U" { uses[$1, $2] } $3 != "U" { home[$2] = $1 }
             END { for (use in uses) { split(use, part, SUBSEP); if (part[2] in home) print part[1], home[part[2]] } }'
}
uses=$(includes "$1" && calls "${@:2}")

allowed=(
    '[^ ]+ <(ctype|errno|float|inttypes|limits|std(arg|atomic|bool|def|int|io|lib)|string)'
    'os/[^ ]+ (os/|<).*'
    '(core|opencl|builtin)/[^ ]+ (core/.*|os/[^/]+)'
    'core/api gatun'
    'opencl/[^ ]+ (opencl/.*|<CL/cl)'
    'builtin/[^ ]+ (builtin/.*|<cpuid)'
    'backends (core/.*|(opencl|builtin)/backend)'
)
# The code behind os/NAME.h is os/SYSTEM/NAME.c, so the two are one module.
modules=$(sed -E 's#os/[a-z]+/#os/#g' <<<"$uses")
if grep -Evx -f <(printf '%s\n' "${allowed[@]}") <(includes "$1" && echo "$modules") | sort -u | grep .; then
    echo "In each line above, the first module must not use the second." >&2
    exit 1
fi
tsort <<<"$modules" >/dev/null
