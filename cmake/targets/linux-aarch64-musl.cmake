set(GATUN_PLATFORM linux-aarch64-musl)
set(GATUN_KERNEL_TARGET aarch64-linux-musl)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
include("${CMAKE_CURRENT_LIST_DIR}/../Zig.cmake")
gatun_use_zig(aarch64-linux-musl)
# For a program, zig would otherwise compile all of musl and link it in.
set(CMAKE_EXE_LINKER_FLAGS_INIT -dynamic)
