# Debian's clang and WASI libraries. scripts/build-js lists the packages.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint -fno-threadsafe-statics")
# Debian's libc++ checks every index unless it is told not to; the native builds do not.
string(APPEND CMAKE_CXX_FLAGS_INIT " -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE")
# With the stack first, overflowing it is an error and overwrites no data.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,--stack-first,-z,stack-size=1048576")
