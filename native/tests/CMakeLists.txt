# The Java tests preload it from the top of the build folder.
add_library(gatun_shim SHARED shim.c ../src/os/posix/library.c)
set_target_properties(gatun_shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_library(gatun_test_support OBJECT support.c)

foreach(name IN ITEMS exit faults guard kernel launch lost memory order pocl_cache sharing signals)
  add_executable(${name}_test ${name}_test.c)
  target_link_libraries(${name}_test PRIVATE gatun_test_support gatun gatun_shim)
  add_test(NAME ${name} COMMAND ${name}_test)
endforeach()
add_library(late_handler SHARED late_handler.c)
target_link_libraries(exit_test PRIVATE late_handler)
target_sources(pocl_cache_test PRIVATE ../src/core/error.c ../src/opencl/driver/pocl_cache.c ../src/os/linux/environment.c)
target_compile_definitions(sharing_test PRIVATE GATUN_LIBRARY="$<TARGET_FILE:gatun>")
add_test(NAME kernel_nvidia COMMAND kernel_test nvidia)
add_test(NAME launch_integrated COMMAND launch_test integrated)
add_test(NAME sharing_nvidia COMMAND sharing_test nvidia)
add_test(NAME memory_discrete COMMAND memory_test discrete)
add_test(NAME signals_unguarded COMMAND signals_test unguarded)

foreach(role IN ITEMS mock_compiler mock_driver mock_llvm mock_loader mock_profiler)
  add_library(${role} SHARED mock_library.c)
  target_compile_definitions(${role} PRIVATE ROLE=${role} IS_${role})
  set_target_properties(${role} PROPERTIES LIBRARY_OUTPUT_DIRECTORY mocks)
endforeach()
set_target_properties(mock_llvm PROPERTIES OUTPUT_NAME LLVM-mock)
set_target_properties(mock_loader PROPERTIES OUTPUT_NAME OpenCL SOVERSION 1)
target_link_libraries(mock_driver PRIVATE mock_llvm)

add_test(NAME launch_latency COMMAND gatun_launch_latency --samples 20
  --source "${CMAKE_CURRENT_SOURCE_DIR}/scale.cl" --kernel scale --options -DBIAS=1 --global 64,2 --local 16,1
  buffer:512 local:64 float:2 long:64)
set_tests_properties(launch_latency PROPERTIES PASS_REGULAR_EXPRESSION "\nempty\t[0-9.\t]+\nscale\t[0-9.\t]+\n")

add_subdirectory(builtin)
add_test(NAME built_ins_on_opencl
  COMMAND builtin_built_ins_test "${CMAKE_CURRENT_SOURCE_DIR}/builtin/kernels/probe/built_ins.cl")

add_test(NAME layers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/layers.sh" "${PROJECT_SOURCE_DIR}/src" "$<TARGET_OBJECTS:gatun_host>"
  COMMAND_EXPAND_LISTS)

get_directory_property(all_tests TESTS)
set_tests_properties(${all_tests} PROPERTIES TIMEOUT 300)
if(GATUN_SANITIZE)
  # LLVM gives threads an alternate signal stack from malloc, which AddressSanitizer would try to unmap.
  set_tests_properties(${all_tests} PROPERTIES ENVIRONMENT
    "ASAN_OPTIONS=use_sigaltstack=0:protect_shadow_gap=0;LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/driver-leaks.txt")
endif()
set_property(TEST guard APPEND PROPERTY ENVIRONMENT "LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/mocks")
