# shellcheck shell=bash
# Finds the tools that the build needs, and installs those that are missing. Sourced by ./dev and .ci/run.
# Every message goes to standard error, since standard output belongs to the command.

tool_cache=${GATUN_TOOLS:-${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/gatun-tools}

say() { echo "dev: $*" >&2; }
die() { say "$@" && exit 1; }
have() { command -v "$1" >/dev/null; }
have_library() { PATH=$PATH:/sbin:/usr/sbin ldconfig -p | grep -F "$1" >/dev/null; }

apt_get() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    have apt-get && { ((EUID == 0)) || have sudo; } &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@" >/dev/null
}

# One unreachable repository fails the update and may not matter, so the install decides.
apt_update() { [[ -n ${apt_updated:-} ]] || apt_get update || true; apt_updated=1; }

install_packages() {
    (($#)) || return 0
    say "Installing $*"
    apt_update
    apt_get install -y --no-install-recommends "$@" ||
        die "Cannot install packages. As root, run: apt-get install $* (or your system's equivalent)"
}

# need_programs PROGRAM[:PACKAGE]...
need_programs() {
    local item missing=()
    for item; do
        have "${item%:*}" || missing+=("${item#*:}")
    done
    install_packages "${missing[@]}"
}

# conda_prefix NAME SPEC... installs conda-forge packages in $tool_cache/NAME, once.
conda_prefix() {
    local prefix=$tool_cache/$1
    shift
    [[ -f $prefix/.installed && $(<"$prefix/.installed") == "$*" ]] && return
    have micromamba || die "Installing $* needs micromamba on the PATH: https://mamba.readthedocs.io"
    say "Installing $* from conda-forge in $prefix"
    rm -rf "$prefix"
    micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2 ||
        die "Cannot install $* from conda-forge. Check the network, and that $tool_cache is writable."
    echo "$*" >"$prefix/.installed"
}

# Prints the feature version of the JDK in a folder, or 0 if there is none.
jdk_version() {
    local version=
    [[ -x $1/bin/javac && -f $1/release ]] && version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")
    echo "${version:-0}"
}

# find_jdk LOWEST [HIGHEST] prints the folder of the first JDK in that range.
find_jdk() {
    local home version on_path=
    have javac && on_path=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
    for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
        ~/.sdkman/candidates/java/* ~/.jdks/* "$tool_cache"/jdk*/lib/jvm; do
        version=$(jdk_version "$home")
        ((version >= $1 && version <= ${2:-999})) && echo "$home" && return
    done
    return 1
}

install_jdk() {
    local version
    apt_update
    for version in 25 26 24 23 22; do
        if apt-cache show "openjdk-$version-jdk-headless" 2>/dev/null | grep '^Filename:' >/dev/null; then
            install_packages "openjdk-$version-jdk-headless" libharfbuzz0b
            return
        fi
    done
    have micromamba && conda_prefix jdk25 openjdk=25
}

need_jdk() {
    find_jdk 22 >/dev/null || install_jdk || true
    JAVA_HOME=$(find_jdk 22) || die "Install a JDK 22 or later (https://adoptium.net) and set JAVA_HOME to its folder."
    export JAVA_HOME
}

# The names are those that cmake/Clang.cmake looks for.
have_clang() {
    local name version
    for name in clang-{19..22} clang; do
        version=$("$name" -dumpversion 2>/dev/null) && ((${version%%.*} >= 19)) && return
    done
    return 1
}

# It compiles the built-in device's kernels.
need_clang() {
    have_clang && return
    if [[ ! -f $tool_cache/clang/.installed ]]; then
        say "Installing clang-19"
        apt_update
        apt_get install -y --no-install-recommends clang-19 && return
        have micromamba || die "Install clang 19 or later (Debian and Ubuntu, as root: apt-get install clang-19)."
    fi
    conda_prefix clang clang-19
    export GATUN_CLANG_FOLDER=$tool_cache/clang/bin
}

need_build_tools() {
    need_jdk
    need_clang
    need_programs cc:gcc make cmake mvn:maven nasm
    cc -E -include stdio.h - </dev/null &>/dev/null || install_packages libc6-dev
    cc -E -include CL/cl.h - </dev/null &>/dev/null || install_packages opencl-c-headers
}

need_sanitizers() {
    need_build_tools
    [[ -n ${GATUN_CLANG_FOLDER:-} ]] || compgen -G '/usr/lib/llvm-19/lib/clang/19/lib/linux/libclang_rt.tsan*' >/dev/null ||
        install_packages libclang-rt-19-dev
}

# From 1.16 on, Debian and Ubuntu have each codec in a package of its own.
need_libheif() {
    local plugin plugins=()
    have_library libheif.so.1 || install_packages libheif1
    for plugin in libheif-plugin-{libde265,dav1d}; do
        [[ $(apt-cache policy "$plugin" 2>/dev/null) != *"Installed: (none)"*"Candidate: "[0-9]* ]] || plugins+=("$plugin")
    done
    install_packages "${plugins[@]}"
}

# Without it, only HEIC and AVIF files fail, and their message says what to install.
want_libheif() {
    have_library libheif.so.1 || (need_libheif) || true
}

need_fonts() {
    [[ -n $(fc-list 2>/dev/null) ]] || install_packages fontconfig fonts-dejavu-core
}

# Containers often get NVIDIA's driver without the file that tells the loader about it.
use_any_gpu() {
    local vendors=$tool_cache/vendors
    [[ -z ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || return 0
    have_library libnvidia-opencl.so.1 && ! grep -qs nvidia /etc/OpenCL/vendors/*.icd || return 0
    mkdir -p "$vendors" && echo libnvidia-opencl.so.1 >"$vendors/nvidia.icd" || return 0
    cp /etc/OpenCL/vendors/*.icd "$vendors" 2>/dev/null || true
    export OCL_ICD_VENDORS=$vendors/
    say "NVIDIA's driver has no .icd file in /etc/OpenCL/vendors, so this run uses OCL_ICD_VENDORS=$OCL_ICD_VENDORS"
}

need_opencl() {
    need_jdk # First, since without one the rest is wasted.
    have_library libOpenCL.so.1 || install_packages ocl-icd-libopencl1
    use_any_gpu
    [[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] && return
    grep -qs pocl /etc/OpenCL/vendors/*.icd && return
    # Another driver may be installed without its hardware, so ask it.
    if compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null; then
        build examples
        [[ $(run examples io.gatun.examples.Devices 2>/dev/null) != *"There is no OpenCL device"* ]] && return
    fi
    say "There is no OpenCL device. PoCL makes one of the CPU."
    install_packages pocl-opencl-icd
}
