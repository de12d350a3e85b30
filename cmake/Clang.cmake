# Finds the clang that compiles the built-in device's kernels. It needs no project, so it can choose the C compiler too.
find_program(GATUN_CLANG NAMES clang-19 clang-20 clang-21 clang-22 clang HINTS ENV GATUN_CLANG_FOLDER
  NAMES_PER_DIR NO_CMAKE_FIND_ROOT_PATH DOC "clang 19 or later")
if(GATUN_CLANG)
  execute_process(COMMAND "${GATUN_CLANG}" -dumpversion OUTPUT_VARIABLE clang_version OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT clang_version VERSION_GREATER_EQUAL 19)
  unset(GATUN_CLANG CACHE)
  message(FATAL_ERROR "The kernels need clang 19 or later (Debian and Ubuntu: clang-19), which ./dev installs. "
    "-DGATUN_CLANG=PATH names one that is not on the PATH.")
endif()
