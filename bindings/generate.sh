#!/usr/bin/env bash
# Regenerates src/generated/java from gatun.h, gatun_decoders.h and the system's libheif/heif.h, with $JEXTRACT or the
# jextract on the PATH.
set -euo pipefail
cd "$(dirname "$0")"

jextract=${JEXTRACT:-jextract}
header=../native/include/gatun.h
output=src/generated/java

if ! version=$("$jextract" --version 2>&1); then
    echo "Cannot run '$jextract': put jextract 22 (https://jdk.java.net/jextract/) on the PATH, or set JEXTRACT." >&2
    exit 1
fi
if ! grep -Eq '^jextract 22($|[^0-9])' <<<"$version"; then
    echo "The bindings need jextract 22, but '$jextract' is $(head -n 1 <<<"$version")." >&2
    exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The classes that jextract makes of structs take as long to initialise as the JDK takes to link a first downcall. So
# each size and offset becomes a plain constant instead. So does the struct's text, for DriftTest to compare.
cp "$header" "$work/gatun.h"
awk 'BEGIN { print "#include <stddef.h>" }
    /^typedef struct gatun_[a-z_]+ \{/ { type = $3; print "#define sizeof_" type " sizeof(" type ")"; text = ""; next }
    type != "" && /^}/ { print "#define text_" type " \"struct " type " {" text " }\""; type = "" }
    type != "" && match($0, /[a-z_]+(\[[A-Z0-9_]+\])?;/) {
        field = substr($0, RSTART, RLENGTH)
        sub(/[[;].*/, "", field)
        text = text substr($0, 4, RSTART + RLENGTH - 4)
        print "#define offsetof_" type "_" field " offsetof(" type ", " field ")"
    }' "$header" >>"$work/gatun.h"

# bind HEADER PACKAGE CLASS [KIND_LEFT_OUT]. Without a list, jextract also binds everything in the system headers.
bind() {
    "$jextract" --dump-includes "$work/all" "$1"
    awk -v left_out="--include-${4:-}" '$1 != left_out && $2 ~ /^(GATUN|(sizeof_|offsetof_|text_)?gatun)_/ { print $1, $2 }' \
        "$work/all" >"$work/wanted"
    "$jextract" "@$work/wanted" --target-package "$2" --header-class-name "$3" --output "$work/java" "$1"
}
bind "$work/gatun.h" io.gatun.bindings gatun_h struct
# gatun-imageio carries this library, but only this module has native access.
bind ../integrations/imageio/native/include/gatun_decoders.h io.gatun.bindings.decoders decoders_h

heif=../integrations/heif/libheif_functions.h
cc -DCHECK_TYPES -Werror -fsyntax-only $heif
"$jextract" --dump-includes "$work/all" $heif
awk '$2 ~ /^(libheif_.*|heif_(error|colorspace_RGB|chroma_interleaved_RGBA?|channel_interleaved|compression_(HEVC|AV1)))$/ { print $1, $2 }' \
    "$work/all" >"$work/wanted"
"$jextract" "@$work/wanted" --target-package io.gatun.bindings.heif --header-class-name heif_h --output "$work/java" $heif

rm -rf "$output"
mkdir -p "$(dirname "$output")"
mv "$work/java" "$output"
