# Included before project(): the kernels and the C share one runtime, so a sanitized build compiles both with clang.
set(sanitizer_choices "" "address,undefined" "thread")
set(GATUN_SANITIZE "" CACHE STRING "The sanitizers for the C and the kernels: address,undefined or thread")
set_property(CACHE GATUN_SANITIZE PROPERTY STRINGS "${sanitizer_choices}")
if(GATUN_SANITIZE AND NOT GATUN_SANITIZE IN_LIST sanitizer_choices)
  message(FATAL_ERROR "GATUN_SANITIZE is '${GATUN_SANITIZE}'; expected 'address,undefined', 'thread' or nothing.")
endif()

if(GATUN_SANITIZE)
  set(CMAKE_C_COMPILER "${GATUN_CLANG}")
  set(GATUN_SANITIZER_FLAGS -fsanitize=${GATUN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer
    -gline-tables-only)
  add_compile_options(${GATUN_SANITIZER_FLAGS})
  add_link_options(-fsanitize=${GATUN_SANITIZE})
  if(GATUN_SANITIZE MATCHES address)
    add_compile_definitions(GATUN_ADDRESS_SANITIZER)
  endif()
endif()
