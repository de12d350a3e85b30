cmake_minimum_required(VERSION 3.20)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_SOURCE_DIR}/../cmake")
include(Clang)
include(Sanitizers)
project(gatun LANGUAGES C)

if(WIN32)
  set(systems desktop windows)
elseif(APPLE)
  set(systems desktop macos posix)
else()
  set(systems linux posix)
  if(NOT CMAKE_CROSSCOMPILING)
    option(GATUN_TESTS "Build the tests and the latency baseline, which need Linux" ON)
  endif()
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(Platform)
include(Kernels)
include(Warnings)

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_path(GATUN_OPENCL_HEADERS CL/cl.h PATHS /usr/include DOC "The folder that holds CL/cl.h")
if(NOT GATUN_OPENCL_HEADERS)
  message(FATAL_ERROR "CL/cl.h was not found. Install the OpenCL headers (Debian and Ubuntu: opencl-c-headers).")
endif()

# Searched last, so that headers taken from the host do not hide a sysroot's C library.
add_compile_options("-idirafter${GATUN_OPENCL_HEADERS}" "-ffile-prefix-map=${PROJECT_SOURCE_DIR}=native")
add_compile_definitions(CL_TARGET_OPENCL_VERSION=120 _GNU_SOURCE)
link_libraries(Threads::Threads ${CMAKE_DL_LIBS})
include_directories(include src)

list(TRANSFORM systems REPLACE ".+" "src/os/\\0/*.c")
file(GLOB sources CONFIGURE_DEPENDS src/*.c src/builtin/*.c src/core/*.c src/opencl/*.c src/opencl/*/*.c
     ${systems})
add_library(gatun_host OBJECT ${sources})
cmake_path(SET kernels NORMALIZE "${PROJECT_SOURCE_DIR}/../kernels")
gatun_add_kernels(gatun_kernels "${kernels}")
set_target_properties(gatun_host gatun_kernels PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)

add_library(gatun SHARED)
target_link_libraries(gatun PRIVATE gatun_host gatun_kernels)
gatun_jar_library(gatun)

if(GATUN_TESTS)
  add_executable(gatun_launch_latency
    bench/command_line.c bench/launch_latency.c bench/workload.c
    src/core/error.c src/opencl/driver/codes.c src/opencl/driver/loader.c src/os/posix/library.c
    src/os/linux/environment.c src/os/linux/vendors.c)

  enable_testing()
  add_subdirectory(tests)
endif()
