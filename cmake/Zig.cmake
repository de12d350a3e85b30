# For the toolchain files in targets/: compiles and links with zig, which carries each system's headers and C library.
# need_cross_tools in tools/cross.sh installs the programs.
macro(gatun_use_zig target)
  find_program(GATUN_ZIG zig HINTS ENV GATUN_ZIG_FOLDER REQUIRED)
  set(CMAKE_C_COMPILER "${GATUN_ZIG}" cc -target ${target})
  set(CMAKE_ASM_COMPILER "${GATUN_ZIG}" cc -target ${target})
  set(CMAKE_C_FLAGS_INIT -g0)
  find_program(CMAKE_AR NAMES llvm-ar-19 llvm-ar REQUIRED)
  find_program(CMAKE_RANLIB NAMES llvm-ranlib-19 llvm-ranlib REQUIRED)
endmacro()
