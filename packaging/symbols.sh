#!/usr/bin/env bash
# symbols.sh PLATFORM/LIBRARY HEADER [GLIBC_VERSION] checks what a native library asks of its system, and that it offers
# the header's functions and no others.
set -euo pipefail
export LC_ALL=C
library=$1
header=$2
glibc=${3:-}
platform=$(basename "$(dirname "$library")")

refuse() {
    [[ -z $2 ]] || { echo "$library $1: ${2//$'\n'/ }" >&2 && exit 1; }
}

require() {
    grep -Eq "$2" <<<"$3" || refuse "lacks $1" "nothing matches '$2'"
}

# Each sets `needed`, `allowed` and `exported`.
read_linux() {
    local versions machine=X86-64
    [[ $platform != *aarch64* ]] || machine=AArch64
    require "its architecture" "Machine:.*$machine" "$(readelf --file-header "$library")"
    refuse "has a search path" "$(readelf --dynamic "$library" | grep -E 'RPATH|RUNPATH')"
    needed=$(readelf --dynamic "$library" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p')
    allowed='libc.so.6|libm.so.6|libdl.so.2|libpthread.so.0|ld-linux-.*'
    [[ $platform != *-musl ]] || allowed=libc.so
    exported=$(nm --dynamic --defined-only --format=just-symbols "$library" | grep -Evx '_init|_fini')
    versions=$(readelf --version-info "$library" | sed -n 's/.*Name: GLIBC_\([^ ]*\).*/\1/p')
    [[ -z $glibc ]] || refuse "needs a glibc newer than $glibc" "$(sort -uV <<<"$versions"$'\n'"$glibc" | sed "0,/^$glibc\$/d")"
}

read_windows() {
    require "its architecture" IMAGE_FILE_MACHINE_AMD64 "$(llvm-readobj-19 --file-headers "$library")"
    needed=$(llvm-readobj-19 --coff-imports "$library" | sed -n 's/^ *Name: //p')
    allowed='KERNEL32.dll|msvcrt.dll'
    exported=$(llvm-readobj-19 --coff-exports "$library" | sed -n 's/^ *Name: //p')
}

big_endian() { od --address-radix=n --endian=big --format="u${2:-4}" --skip-bytes="$1" --read-bytes="${2:-4}" "$library" | xargs; }

# Apple's CPUs run a page only if the signature's code directory has its hash. The offsets are those of xnu's cs_blobs.h.
check_signature() {
    local signature=$1 directory pages signed
    directory=$((signature + $(big_endian $((signature + 16)))))
    (($(big_endian "$signature") == 0xFADE0CC0 && $(big_endian $directory) == 0xFADE0C02)) ||
        refuse "has no code directory" "at $directory"
    (($(big_endian $((directory + 12))) & 2)) || refuse "is not signed ad hoc" "its flags lack CS_ADHOC"
    pages=$(head --bytes="$signature" "$library" | split --bytes=$((1 << $(big_endian $((directory + 39)) 1))) --filter=sha256sum)
    signed=$(od --address-radix=n --format=x1 --output-duplicates --skip-bytes=$((directory + $(big_endian $((directory + 16))))) \
        --read-bytes=$((32 * $(big_endian $((directory + 28))))) "$library")
    [[ $(tr -dc 0-9a-f <<<"$pages") == "$(tr -dc 0-9a-f <<<"$signed")" ]] || refuse "has a wrong signature" "a page's hash differs"
}

read_macos() {
    local commands
    commands=$(llvm-objdump-19 --macho --private-headers "$library")
    require "its architecture" 'MH_MAGIC_64 +ARM64 +ALL .* DYLIB' "$commands"
    require "macOS 11 as its oldest system" 'minos 11\.0' "$commands"
    require "a signature" LC_CODE_SIGNATURE "$commands"
    refuse "has a search path" "$(grep LC_RPATH <<<"$commands")"
    check_signature "$(awk '/LC_CODE_SIGNATURE/ { found = 1 } found && $1 == "dataoff" { print $2; exit }' <<<"$commands")"
    needed=$(awk '$1 == "cmd" { command = $2 } $1 == "name" && command ~ /(LOAD|REEXPORT).*_DYLIB/ { print $2 }' <<<"$commands")
    allowed=/usr/lib/libSystem.B.dylib
    # The last two are the linker's own.
    exported=$(llvm-objdump-19 --macho --exports-trie "$library" | sed -n 's/^0x[^ ]* *_//p' | grep -Evx '__dso_handle|_mh_dylib_header')
}

"read_${platform%%-*}"
refuse "needs more than the system's C library" "$(grep -Evx "$allowed" <<<"$needed")"
declared=$(sed -En 's/^[a-z][a-z0-9_ ]*[ *](gatun_[a-z0-9_]+)\(.*/\1/p' "$header")
refuse "and ${header##*/} differ in" "$(sort <<<"$declared"$'\n'"$exported" | uniq -u)"
echo "$platform/${library##*/} has $(wc -c <"$library") bytes, $(gzip <"$library" | wc -c) compressed, and needs ${needed//$'\n'/ }."
