# charsift.wasm: the core, and the exports that ../src/engine.ts calls. It needs toolchain.cmake.
cmake_minimum_required(VERSION 3.22)
project(charsift_wasm LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_UNITY_BUILD ON)
set(root "${PROJECT_SOURCE_DIR}/../../..")

include(library_headers.cmake)
set(HIGHWAY_INCLUDE_DIR "${library_headers}")
set(fmt_DIR "${PROJECT_SOURCE_DIR}/fmt")
set(CHARSIFT_CORE_ONLY ON)
add_subdirectory("${root}" core)
set_target_properties(charsift_core PROPERTIES POSITION_INDEPENDENT_CODE OFF)
# The core counts a stream's offsets in 64 bits, and indexes its buffers with their differences.
target_compile_options(charsift_core PRIVATE -Wno-shorten-64-to-32)

add_executable(charsift.wasm documents.cpp fix_job.cpp host.cpp jobs.cpp runtime.cpp
                             "${root}/src/report/words/words.cpp")
target_include_directories(charsift.wasm PRIVATE "${root}/src")
target_compile_options(charsift.wasm PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
target_link_libraries(charsift.wasm PRIVATE charsift::core)

set(exports reserve_input clear_options add_option set_option_value set_lexicon
            choose_kernels sniff_input decode_input find_encoding
            list_encodings open_job feed_job report_job close_job __stack_pointer)
list(TRANSFORM exports PREPEND "LINKER:--export=")
# Below 2 GiB, an address is a positive number in JavaScript.
target_link_options(charsift.wasm PRIVATE -mexec-model=reactor -s ${exports} LINKER:--max-memory=2147483648
                                          "LINKER:--allow-undefined-file=${PROJECT_SOURCE_DIR}/imports.txt")

option(CHARSIFT_KERNEL_TESTS "Also offer simd_test.wasm, the tests of tests/simd as a WASI program" OFF)
if(CHARSIFT_KERNEL_TESTS)
  set(gtest /usr/src/googletest/googletest)
  file(GLOB tests CONFIGURE_DEPENDS "${root}/tests/simd/*_test.cpp")
  add_executable(simd_test.wasm EXCLUDE_FROM_ALL ${tests} "${gtest}/src/gtest-all.cc" "${gtest}/src/gtest_main.cc")
  set_source_files_properties("${gtest}/src/gtest-all.cc" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(simd_test.wasm PRIVATE "${root}/src" "${root}/tests" "${gtest}" "${gtest}/include")
  target_compile_definitions(simd_test.wasm PRIVATE GTEST_HAS_EXCEPTIONS=0 GTEST_HAS_STREAM_REDIRECTION=0
                                                    _WASI_EMULATED_SIGNAL)
  target_compile_options(simd_test.wasm PRIVATE -O0 -w)
  target_link_libraries(simd_test.wasm PRIVATE charsift::core wasi-emulated-signal)
  # With this, a throw is a trap.
  target_link_options(simd_test.wasm PRIVATE LINKER:--unresolved-symbols=ignore-all)
endif()
