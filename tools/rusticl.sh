#!/usr/bin/env bash
# rusticl.sh COMMAND... runs a command for which the one OpenCL device is Mesa's rusticl, on the CPU.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"

# unpack_debian13 FOLDER PACKAGE... takes Debian 13's packages, with all that they need, and installs none.
unpack_debian13() {
    local folder=$1 state=$1/apt mirror options package
    shift
    [[ -f $folder/.installed && $(<"$folder/.installed") == "$*" ]] && return
    apt_update
    # shellcheck disable=SC2016 # The variable is apt's.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ -n $mirror ]] || die "Unpacking $* needs a Debian system."
    say "Unpacking $* from Debian 13 in $folder"
    rm -rf "$folder"
    mkdir -p "$state"/{lists,archives}/partial "$state/none"
    : >"$state/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$state/sources.list"
    options=(-qq -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state"
        -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/none"
        -o APT::Sandbox::User="$(id -un)")
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install --yes --download-only --no-install-recommends "$@"
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$folder"
    done
    rm -r "$state"
    echo "$*" >"$folder/.installed"
}

mesa=$tool_cache/rusticl
unpack_debian13 "$mesa" mesa-opencl-icd
need_programs bwrap:bubblewrap
libraries=$mesa/usr/lib/x86_64-linux-gnu

# Mesa needs its own, newer, C library and files at fixed paths. Only this command sees them there.
mounts=(--dev-bind / / --tmpfs /usr/lib)
for entry in /usr/lib/*; do
    [[ $entry == /usr/lib/@(clc|clang|llvm-19) ]] || mounts+=(--ro-bind-try "$entry" "$entry")
done
for entry in /usr/lib/{clc,clang,llvm-19,x86_64-linux-gnu/ld-linux-x86-64.so.2}; do
    mounts+=(--ro-bind "$mesa$entry" "$entry")
done
rm -f "$mesa/etc/OpenCL/vendors/mesa.icd" # Mesa's older driver
exec bwrap "${mounts[@]}" --die-with-parent --setenv LD_LIBRARY_PATH "$libraries" \
    --setenv OCL_ICD_VENDORS "$mesa/etc/OpenCL/vendors/" --setenv RUSTICL_ENABLE llvmpipe --setenv GATUN_DEVICE rusticl "$@"
