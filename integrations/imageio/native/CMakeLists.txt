cmake_minimum_required(VERSION 3.20)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_SOURCE_DIR}/../../../cmake")
# As in a release: with GCC, a JPEG takes a tenth longer on Intel's CPUs.
if(CMAKE_HOST_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_TOOLCHAIN_FILE)
  include(Clang)
  set(CMAKE_C_COMPILER "${GATUN_CLANG}")
endif()
project(gatun_decoders LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(Platform)
include(Warnings)
include(libraries.cmake)
find_package(Threads REQUIRED)

add_library(gatun_decoders SHARED src/bytes.c src/huffman.c src/jpeg.c src/webp.c)
target_include_directories(gatun_decoders PRIVATE include)
target_link_libraries(gatun_decoders PRIVATE libjpeg-turbo libwebp Threads::Threads)
# Without its symbols, the library holds no path of the machine that built it.
target_link_options(gatun_decoders PRIVATE -s "LINKER:$<IF:$<PLATFORM_ID:Darwin>,-dead_strip,--gc-sections>")
gatun_jar_library(gatun_decoders)
