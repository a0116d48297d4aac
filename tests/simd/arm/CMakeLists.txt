# A project of its own for scripts/test-arm: only the modules that need no Arm build of any library.
cmake_minimum_required(VERSION 3.22)
project(charsift_arm LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(root "${PROJECT_SOURCE_DIR}/../../..")
set(gtest /usr/src/googletest/googletest)

file(GLOB library CONFIGURE_DEPENDS "${root}/src/base/simd/*.cpp" "${root}/src/text/codec/*.cpp")
list(APPEND library "${root}/src/base/encoding.cpp" "${root}/src/base/stage.cpp" "${root}/src/base/tables/indexes.cpp")
set_source_files_properties(${library} PROPERTIES COMPILE_OPTIONS "-O2;-Wall;-Werror")
file(GLOB tests CONFIGURE_DEPENDS ../*_test.cpp)

add_executable(simd_test ${library} ${tests} "${gtest}/src/gtest-all.cc" "${gtest}/src/gtest_main.cc")
target_include_directories(simd_test PRIVATE "${root}/include" "${root}/src" "${root}/tests" "${gtest}" "${gtest}/include")
