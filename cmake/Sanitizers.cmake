# Included before project(): the kernels and the C share one runtime, so a sanitized build compiles both with clang.
set(sanitizer_choices "" "address,undefined" "thread")
set(GATUN_SANITIZE "" CACHE STRING "The sanitizers for the C and the kernels: address,undefined or thread")
set_property(CACHE GATUN_SANITIZE PROPERTY STRINGS "${sanitizer_choices}")
if(GATUN_SANITIZE AND NOT GATUN_SANITIZE IN_LIST sanitizer_choices)
  message(FATAL_ERROR "GATUN_SANITIZE is '${GATUN_SANITIZE}'; expected 'address,undefined', 'thread' or nothing.")
endif()

if(NOT GATUN_SANITIZE)
  return()
endif()

set(CMAKE_C_COMPILER "${GATUN_CLANG}")
set(reporting -fno-omit-frame-pointer -gline-tables-only)
add_compile_options(-fsanitize=${GATUN_SANITIZE} -fno-sanitize-recover=all ${reporting})
add_link_options(-fsanitize=${GATUN_SANITIZE})
if(GATUN_SANITIZE STREQUAL thread)
  set(runtime tsan)
  set(GATUN_KERNEL_HOOKS "${CMAKE_CURRENT_SOURCE_DIR}/tests/builtin/race_hooks.c")
  set(GATUN_KERNEL_CHECKS -fsanitize=kernel-address -mllvm=-asan-memory-access-callback-prefix=race_
    -mllvm=-asan-instrumentation-with-call-threshold=0 -mllvm=-asan-stack=0 -mllvm=-asan-globals=0
    -mllvm=-asan-instrument-atomics=0 -O1 ${reporting})
else()
  set(runtime asan)
  add_compile_definitions(GATUN_ADDRESS_SANITIZER)
  # No C type equals an entry's, whose pointers have address spaces.
  set(GATUN_KERNEL_CHECKS -fsanitize=${GATUN_SANITIZE} -fno-sanitize=function -fno-sanitize-recover=all -O1 ${reporting})
endif()

find_program(GATUN_SYMBOLIZER NAMES llvm-symbolizer addr2line REQUIRED)
set(GATUN_SANITIZER_OPTIONS "external_symbolizer_path=${GATUN_SYMBOLIZER}:halt_on_error=1")

cmake_host_system_information(RESULT processor QUERY OS_PLATFORM)
execute_process(COMMAND "${GATUN_CLANG}" -print-file-name=libclang_rt.${runtime}-${processor}.so
  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS "${runtime}")
  message(FATAL_ERROR "${GATUN_CLANG} has no ${runtime}. Install its sanitizers (Debian: libclang-rt-19-dev).")
endif()
# Maven points JAVA_HOME at the script's own folder when it runs it.
set(java_home "$ENV{JAVA_HOME}")
configure_file("${CMAKE_CURRENT_LIST_DIR}/sanitized-java.sh.in" bin/java @ONLY)
