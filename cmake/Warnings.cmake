# Warnings for every target. They are errors only on request, so that a newer compiler cannot break a user's build.
option(GATUN_WERROR "Treat compiler warnings as errors" OFF)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wvla -Wformat=2)
if(MINGW)
  # The compiler checks formats against Microsoft's printf, and MinGW's own is linked.
  add_compile_options(-Wno-format)
endif()
if(GATUN_WERROR)
  add_compile_options(-Werror)
endif()
