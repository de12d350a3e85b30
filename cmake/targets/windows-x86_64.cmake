set(GATUN_PLATFORM windows-x86_64)
set(GATUN_KERNEL_TARGET x86_64-w64-mingw32)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
# Not zig, which would first spend minutes on compiling Windows' C runtime.
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-win32)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
# Nothing is installed, but libjpeg-turbo's default starts with a drive letter, which CMake on Linux refuses.
set(CMAKE_INSTALL_PREFIX /unused CACHE PATH "")
