#!/usr/bin/env bash
# symbols.sh LIBRARY [GLIBC_VERSION] checks what the native library asks of a system, and what it offers.
set -euo pipefail
export LC_ALL=C
library=$1

refuse() {
    [[ -z $2 ]] || { echo "$library $1: ${2//$'\n'/ }" >&2 && exit 1; }
}

needed=$(readelf --dynamic "$library" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p')
refuse "needs more than libc, libdl and libpthread" "$(grep -Evx 'libc.so.6|libdl.so.2|libpthread.so.0' <<<"$needed")"
refuse "has a search path" "$(readelf --dynamic "$library" | grep -E 'RPATH|RUNPATH')"
refuse "exports more than gatun.h" "$(nm --dynamic --defined-only --format=just-symbols "$library" | grep -Ev '^(gatun_|_init$|_fini$)')"

versions=$(readelf --version-info "$library" | sed -n 's/.*Name: GLIBC_\([^ ]*\).*/\1/p' | sort -uV)
newest=$(tail -n 1 <<<"$versions")
if (($# > 1)); then
    refuse "needs a glibc newer than $2" "$(sort -uV <<<"$versions"$'\n'"$2" | sed "0,/^$2\$/d")"
fi
echo "libgatun.so needs ${needed//$'\n'/ }, and symbols up to glibc $newest."
