#!/usr/bin/env bash
# without-opencl.sh COMMAND... runs a command as a bare server would: it finds no OpenCL loader or driver, and its home
# folder is read-only, even to root. The working folder stays writable.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
need_programs bwrap:bubblewrap

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Java takes its home folder from the user database, and other programs from HOME.
HOME=$(getent passwd "$EUID" | cut -d: -f6)
mounts=(--dev-bind / / --ro-bind "$HOME" "$HOME" --bind "$PWD" "$PWD")
[[ ! -d /etc/OpenCL ]] || mounts+=(--tmpfs /etc/OpenCL)

# One file cannot be unmounted, so each folder with a loader is replaced by links to its other files.
mapfile -t loaders < <(PATH=$PATH:/sbin:/usr/sbin ldconfig -p | sed -n 's/.*libOpenCL\.so.* => //p')
while read -r folder; do
    mkdir -p "$work/real$folder" "$work/links$folder"
    find "$folder" -mindepth 1 -maxdepth 1 ! -name 'libOpenCL*' ! -name 'libpocl*' -printf "$work/real%p\0" |
        xargs -0 ln -s -t "$work/links$folder"
    mounts+=(--ro-bind "$folder" "$work/real$folder" --ro-bind "$work/links$folder" "$folder")
done < <(for loader in "${loaders[@]}"; do readlink -f "${loader%/*}"; done | sort -u)

unset LD_LIBRARY_PATH LD_PRELOAD OCL_ICD_VENDORS OCL_ICD_FILENAMES GATUN_DEVICE XDG_CACHE_HOME
bare() { bwrap "${mounts[@]}" --die-with-parent "$@"; }
bare test ! -w "$HOME" || die "$HOME cannot be made read-only."
for loader in "${loaders[@]}"; do
    bare test ! -e "$loader" || die "$loader cannot be hidden."
done
bare "$@"
