# The built-in device's tests, labelled builtin. They link the library's own objects to kernels of their own.
gatun_add_kernels(probe_kernels "${CMAKE_CURRENT_SOURCE_DIR}/kernels")
add_library(builtin_fixtures OBJECT fixtures.c)

set(tests built_ins commands device pool)
if(GATUN_SANITIZE)
  set(programs ${tests} planted)
else()
  list(APPEND tests resources)
  set(programs ${tests})
  add_test(NAME builtin_kernel_calls
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/kernel_calls.sh" "$<TARGET_FILE:gatun_kernels>")
endif()
foreach(name IN LISTS programs)
  add_executable(builtin_${name}_test ${name}_test.c)
  target_link_libraries(builtin_${name}_test PRIVATE builtin_fixtures gatun_host probe_kernels m)
endforeach()
if(GATUN_PLATFORM STREQUAL linux-x86_64-musl)
  # The reference must be the CPU's fma: musl's loses the sign of a product that underflows.
  target_compile_options(builtin_built_ins_test PRIVATE -mfma)
endif()
foreach(name IN LISTS tests)
  add_test(NAME builtin_${name} COMMAND builtin_${name}_test)
endforeach()

function(expect_report kernel report)
  add_test(NAME builtin_planted_${kernel} COMMAND builtin_planted_test ${kernel})
  set_tests_properties(builtin_planted_${kernel} PROPERTIES PASS_REGULAR_EXPRESSION "${report}")
endfunction()
if(GATUN_SANITIZE STREQUAL thread)
  expect_report(race "ThreadSanitizer: data race.*planted\\.cl")
elseif(GATUN_SANITIZE)
  expect_report(overrun "AddressSanitizer: (heap-buffer-overflow|unknown-crash).*planted\\.cl")
  expect_report(overrun_local "AddressSanitizer: use-after-poison.*planted\\.cl")
  expect_report(overflow "planted\\.cl.*signed integer overflow")
endif()

get_directory_property(builtin_tests TESTS)
set_tests_properties(${builtin_tests} PROPERTIES LABELS builtin
  ENVIRONMENT "ASAN_OPTIONS=${GATUN_SANITIZER_OPTIONS};TSAN_OPTIONS=${GATUN_SANITIZER_OPTIONS}")

# These run only with `ctest -C emulated`, and need qemu-user.
function(emulate cpu program)
  string(MAKE_C_IDENTIFIER "emulated_${cpu}" name)
  add_test(NAME ${name} CONFIGURATIONS emulated COMMAND qemu-x86_64 -cpu ${cpu} $<TARGET_FILE:${program}> ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS emulated)
endfunction()
emulate(Nehalem builtin_device_test "lacks AVX2, FMA, F16C, ")
emulate(Haswell,-f16c builtin_device_test "lacks F16C.")
emulate(Haswell,-xsave builtin_device_test "operating system's support")
emulate(Haswell builtin_built_ins_test)

get_directory_property(all_tests TESTS)
set_tests_properties(${all_tests} PROPERTIES TIMEOUT 300)
