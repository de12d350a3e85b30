# A script, for Maven. It builds TARGET of the CMake project SOURCE in the folder BUILD: for this machine, or for each
# of PLATFORMS, which has commas between names of files in targets/. The libraries come to lie in BUILD/jar/PLATFORM.
# OPTIONS is a list of further arguments for the configuration.
cmake_minimum_required(VERSION 3.20)

# Visual Studio, which is the default there, has no clang of the kind needed.
if(CMAKE_HOST_WIN32 AND NOT DEFINED ENV{CMAKE_GENERATOR})
  set(ENV{CMAKE_GENERATOR} Ninja)
endif()

function(build folder)
  execute_process(COMMAND "${CMAKE_COMMAND}" -S "${SOURCE}" -B "${folder}" "-DGATUN_JAR_FOLDER:PATH=${BUILD}/jar"
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_TARGET_MESSAGES=OFF --log-level=WARNING ${OPTIONS} ${ARGN}
    COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "${CMAKE_COMMAND}" --build "${folder}" --target "${TARGET}" --parallel 4
    COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(NOT PLATFORMS)
  build("${BUILD}")
endif()
string(REPLACE "," ";" platforms "${PLATFORMS}")
foreach(platform IN LISTS platforms)
  # Kernels do not depend on the C library, so musl takes those that were just compiled for glibc.
  string(REPLACE -musl "" twin "${platform}")
  build("${BUILD}/${platform}" "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_CURRENT_LIST_DIR}/targets/${platform}.cmake"
    "-DGATUN_KERNELS_OF=${folder_of_${twin}}" --no-warn-unused-cli)
  set(folder_of_${platform} "${BUILD}/${platform}")
endforeach()
