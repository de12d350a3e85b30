cmake_minimum_required(VERSION 3.20)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_SOURCE_DIR}/../../../cmake")
# As in a release: with GCC, a JPEG takes a tenth longer on Intel's CPUs.
if(CMAKE_HOST_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_TOOLCHAIN_FILE)
  include(Clang)
  set(CMAKE_C_COMPILER "${GATUN_CLANG}")
endif()
option(GATUN_FUZZ "Build only the fuzzer, with the libraries under AddressSanitizer too" OFF)
if(GATUN_FUZZ)
  set(CMAKE_C_FLAGS "-fsanitize=address,fuzzer-no-link -gline-tables-only")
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

set(sources src/bytes.c src/huffman.c src/inflate.c src/jpeg.c src/webp.c)
include_directories(include src)
link_libraries(libjpeg-turbo libwebp libdeflate Threads::Threads)

# It is declared in every build, so that the linter finds its options.
add_executable(gatun_fuzzer EXCLUDE_FROM_ALL ${sources} tests/fuzzer.c $<TARGET_OBJECTS:plain_jpeg>)
target_compile_options(gatun_fuzzer PRIVATE -fsanitize=undefined -fno-sanitize-recover=all)
target_link_options(gatun_fuzzer PRIVATE -fsanitize=fuzzer,undefined)
# jpeg.c once more, with libjpeg's own Huffman stage, for the fuzzer to compare.
add_library(plain_jpeg OBJECT EXCLUDE_FROM_ALL src/jpeg.c)
target_compile_definitions(plain_jpeg PRIVATE gatun_jpeg_decode=plain_jpeg_decode take_over_huffman=leave_huffman)

add_library(gatun_decoders SHARED ${sources})
# Without its symbols, the library holds no path of the machine that built it.
target_link_options(gatun_decoders PRIVATE -s "LINKER:$<IF:$<PLATFORM_ID:Darwin>,-dead_strip,--gc-sections>")
gatun_jar_library(gatun_decoders)
