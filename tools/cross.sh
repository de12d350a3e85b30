# shellcheck shell=bash
# Installs what the toolchain files in cmake/targets need. Sourced after setup.sh.
: "${tool_cache:?}"

need_cross_tools() {
    need_programs llvm-ar-19:llvm-19 x86_64-w64-mingw32-gcc-win32:gcc-mingw-w64-x86-64-win32
    conda_prefix zig zig=0.15.2
    export GATUN_ZIG_FOLDER=$tool_cache/zig/bin ZIG_GLOBAL_CACHE_DIR=$tool_cache/zig-cache
    export ZIG_LOCAL_CACHE_DIR=$ZIG_GLOBAL_CACHE_DIR
}
