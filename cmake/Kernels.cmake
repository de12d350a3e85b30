# Compiles the CPU variants of OpenCL C kernels ahead of time, for the built-in device.
if(NOT GATUN_KERNEL_TARGET)
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -dumpmachine
    OUTPUT_VARIABLE GATUN_KERNEL_TARGET OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

set(kernel_flags -x cl -cl-std=CL1.2 -cl-no-stdinc "--target=${GATUN_KERNEL_TARGET}"
  -Xclang -cl-ext=-all,+cl_khr_fp64,+cl_khr_fp16 -cl-fp32-correctly-rounded-divide-sqrt -ffp-contract=off
  -O2 -fno-strict-aliasing -fno-convergent-functions -fno-stack-protector -fvisibility=hidden
  -Wno-psabi -Wno-bitwise-conditional-parentheses)
if(GATUN_KERNEL_TARGET MATCHES "^x86_64")
  list(APPEND kernel_flags -march=x86-64-v3) # as native/src/builtin/cpu.c checks
elseif(NOT GATUN_KERNEL_TARGET MATCHES "^(aarch64|arm64)")
  message(FATAL_ERROR "GATUN_KERNEL_TARGET is '${GATUN_KERNEL_TARGET}'; expected a triple for x86-64 or AArch64.")
endif()
if(NOT GATUN_KERNEL_TARGET MATCHES "windows|mingw")
  list(APPEND kernel_flags -fPIC)
endif()
if(GATUN_SANITIZE)
  list(APPEND kernel_flags ${GATUN_KERNEL_CHECKS})
else()
  # With the calls round it, a kernel must fit the stack that thread_has_kernel_stack promises.
  list(APPEND kernel_flags -Wframe-larger-than=49152 -Werror=frame-larger-than)
endif()

# Compiles one variant to STEM.o. The remaining arguments are its -D options.
function(gatun_compile_variant root source name stem)
  set(clang "${GATUN_CLANG}" ${kernel_flags} "-I${root}" ${ARGN})
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/KernelEntry.cmake")
  cmake_path(GET stem FILENAME symbol)
  add_custom_command(OUTPUT "${stem}.o"
    COMMAND ${clang} -E -P "${source}" -o "${stem}.i"
    COMMAND "${CMAKE_COMMAND}" "-DSTEM=${stem}" "-DNAME=${name}" "-DSYMBOL=${symbol}" -P "${script}"
    COMMAND ${clang} -include "${PROJECT_SOURCE_DIR}/src/builtin/opencl_c.cl" -include "${source}"
      -MD -MF "${stem}.d" -c "${stem}.cl" -o "${stem}.o"
    DEPENDS "${script}" "${GATUN_CLANG}" DEPFILE "${stem}.d" COMMENT "" VERBATIM)
endfunction()

# Makes the static library TARGET of every variant in ROOT/*/cpu_variants.txt, with the table of builtin/variants.h.
# A line of such a list is FILE.cl KERNEL_NAME NAME=VALUE... GATUN_KERNELS_OF names a build folder that has the objects.
function(gatun_add_kernels target root)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}")
  set(object_folder "${folder}")
  if(GATUN_KERNELS_OF)
    set(object_folder "${GATUN_KERNELS_OF}/${target}")
  endif()
  file(GLOB lists CONFIGURE_DEPENDS "${root}/*/cpu_variants.txt")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lists})
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH family)
    file(READ "${list}" text)
    string(REGEX REPLACE "#[^\n]*" "" text "${text}")
    string(REGEX MATCHALL "[^ \t\r\n][^\r\n]*" lines "${text}")
    foreach(line IN LISTS lines)
      string(REGEX MATCHALL "[^ \t]+" defines "${line}")
      list(POP_FRONT defines file name)
      list(TRANSFORM defines PREPEND " -D" OUTPUT_VARIABLE options)
      list(JOIN options "" options)
      list(TRANSFORM defines PREPEND -D)
      # Named for what it is and not where it stands, so that a new line rebuilds no other.
      string(SHA1 hash "${options}")
      string(SUBSTRING "${hash}" 0 10 hash)
      set(symbol "${name}_${hash}")
      if(NOT name OR NOT EXISTS "${family}/${file}" OR "${object_folder}/${symbol}.o" IN_LIST objects)
        message(FATAL_ERROR "${list} has the line '${line}'; expected a file of its folder, a kernel and its "
          "defines, listed once.")
      endif()
      if(NOT GATUN_KERNELS_OF)
        gatun_compile_variant("${root}" "${family}/${file}" "${name}" "${folder}/${symbol}" ${defines})
      endif()
      list(APPEND objects "${object_folder}/${symbol}.o")
      string(APPEND declarations "variant_entry ${symbol};\nextern const int32_t ${symbol}_parameters[];\n")
      string(APPEND rows "    {\"${name}\", \"${options}\", ${symbol}, ${symbol}_parameters},\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/variants.c" @ONLY CONTENT
    "#include \"builtin/variants.h\"\n\n@declarations@\nconst variant VARIANTS[] = {\n@rows@    {0},\n};\n")
  add_library(${target} STATIC "${folder}/variants.c" ${objects} ${GATUN_KERNEL_HOOKS})
endfunction()
