# Gets the makers' unchanged sources of libjpeg-turbo, libwebp and libdeflate, and builds them as static libraries. That takes a
# while, so it is done once for each compiler and platform, in the cache that tools/setup.sh uses too.
set(cache "$ENV{HOME}/.cache/gatun-tools/decoders")
if(NOT "$ENV{GATUN_TOOLS}" STREQUAL "")
  set(cache "$ENV{GATUN_TOOLS}/decoders")
elseif(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(cache "$ENV{XDG_CACHE_HOME}/gatun-tools/decoders")
endif()

file(SHA256 "${CMAKE_CURRENT_LIST_FILE}" recipe)
string(SHA256 recipe "${recipe} ${CMAKE_C_COMPILER} ${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_COMPILER_VERSION} ${CMAKE_C_FLAGS}")
string(SUBSTRING "${recipe}" 0 12 recipe)

# Runs a command, and shows what it said only if it fails.
function(run_quietly)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(failed)
    message(FATAL_ERROR "${log}")
  endif()
endfunction()

# Debian keeps the makers' archives as they are, so a Debian machine asks its own mirror first.
function(get_archive archive suite url sha256)
  file(LOCK "${archive}.lock" GUARD FUNCTION)
  if(NOT EXISTS "${archive}" AND EXISTS /usr/share/keyrings/debian-archive-keyring.gpg)
    execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/debian-source.sh" "${suite}" "${archive}")
  endif()
  if(NOT EXISTS "${archive}")
    file(DOWNLOAD "${url}" "${archive}" TLS_VERIFY ON STATUS ignored)
  endif()
  set(found "nothing")
  if(EXISTS "${archive}")
    file(SHA256 "${archive}" found)
  endif()
  if(NOT found STREQUAL sha256)
    file(REMOVE "${archive}")
    message(FATAL_ERROR "Expected an archive with the SHA-256 ${sha256}, and got ${found}. Download ${url} as ${archive}.")
  endif()
endfunction()

# Defines the imported target NAME, and puts its licence notices in the jar. HIDING stops it exporting its functions.
function(static_library name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "VERSION;DEBIAN;URL;SHA256;TARGET;FILE;HEADERS;HIDING" "NOTICES;OPTIONS")
  set(folder "${cache}/${GATUN_PLATFORM}-${recipe}/${name}")
  set(source "${folder}/${name}-${_VERSION}")
  file(LOCK "${folder}.lock" GUARD FUNCTION)
  if(NOT EXISTS "${folder}/built")
    set(archive "${cache}/${name}_${_VERSION}.orig.tar.gz")
    get_archive("${archive}" "${_DEBIAN}" "${_URL}" "${_SHA256}")
    file(REMOVE_RECURSE "${folder}")
    file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${folder}")
    set(compiler "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}")
    if(CMAKE_TOOLCHAIN_FILE)
      set(compiler "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}")
    endif()
    run_quietly("${CMAKE_COMMAND}" -S "${source}" -B "${folder}" -G "${CMAKE_GENERATOR}" "${compiler}" ${_OPTIONS}
      -DCMAKE_BUILD_TYPE=Release -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_C_VISIBILITY_PRESET=hidden
      "-DCMAKE_C_FLAGS=${CMAKE_C_FLAGS} -ffunction-sections -fdata-sections ${_HIDING}")
    run_quietly("${CMAKE_COMMAND}" --build "${folder}" --target "${_TARGET}" --parallel 4)
    file(TOUCH "${folder}/built")
  endif()
  add_library(${name} STATIC IMPORTED)
  set_target_properties(${name} PROPERTIES
    IMPORTED_LOCATION "${folder}/${_FILE}" INTERFACE_INCLUDE_DIRECTORIES "${source}/${_HEADERS};${folder}")
  list(TRANSFORM _NOTICES PREPEND "${source}/")
  file(COPY ${_NOTICES} DESTINATION "${GATUN_JAR_FOLDER}/licenses/${name}-${_VERSION}")
endfunction()

static_library(libjpeg-turbo
  VERSION 3.1.3
  DEBIAN forky
  URL https://github.com/libjpeg-turbo/libjpeg-turbo/archive/refs/tags/3.1.3.tar.gz
  SHA256 3a13a5ba767dc8264bc40b185e41368a80d5d5f945944d1dbaa4b2fb0099f4e5
  TARGET jpeg-static
  FILE libjpeg.a
  HEADERS src
  NOTICES LICENSE.md README.ijg
  # BUILD would be today's date. On x86-64, the SIMD code needs nasm.
  OPTIONS -DBUILD=gatun -DREQUIRE_SIMD=ON -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DWITH_ARITH_ENC=OFF -DWITH_TOOLS=OFF
    -DWITH_TESTS=OFF)

set(no_tools ANIM_UTILS CWEBP DWEBP GIF2WEBP IMG2WEBP VWEBP WEBPINFO LIBWEBPMUX WEBPMUX EXTRAS)
list(TRANSFORM no_tools REPLACE ".+" "-DWEBP_BUILD_\\0=OFF")
static_library(libwebp
  VERSION 1.5.0
  DEBIAN trixie
  URL https://storage.googleapis.com/downloads.webmproject.org/releases/webp/libwebp-1.5.0.tar.gz
  SHA256 7d6fab70cf844bf6769077bd5d7a74893f8ffd4dfb42861745750c63c2a5c92c
  TARGET webpdecoder
  FILE libwebpdecoder.a
  HIDING -DWEBP_EXTERN=extern
  HEADERS src
  NOTICES COPYING PATENTS
  OPTIONS ${no_tools})

static_library(libdeflate
  VERSION 1.23
  DEBIAN trixie
  URL https://github.com/ebiggers/libdeflate/archive/refs/tags/v1.23.tar.gz
  SHA256 1ab18349b9fb0ce8a0ca4116bded725be7dcbfa709e19f6f983d99df1fb8b25f
  TARGET libdeflate_static
  FILE libdeflate.a
  HEADERS .
  HIDING [["-Dvisibility(kind)=unused"]]
  NOTICES COPYING
  OPTIONS -DLIBDEFLATE_BUILD_SHARED_LIB=OFF -DLIBDEFLATE_COMPRESSION_SUPPORT=OFF -DLIBDEFLATE_GZIP_SUPPORT=OFF
    -DLIBDEFLATE_BUILD_GZIP=OFF)
