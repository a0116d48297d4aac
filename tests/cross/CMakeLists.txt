# A project of its own for scripts/test-kernels: only the modules that need no library built for the other processor.
cmake_minimum_required(VERSION 3.22)
project(charsift_kernels LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(root "${PROJECT_SOURCE_DIR}/../..")
include(libraries.cmake)

file(GLOB library CONFIGURE_DEPENDS "${root}/src/base/simd/*.cpp" "${root}/src/text/codec/*.cpp"
                                    "${root}/src/base/tables/*.cpp")
list(APPEND library "${root}/src/base/encoding.cpp" "${root}/src/base/stage.cpp")
set_source_files_properties(${library} PROPERTIES COMPILE_OPTIONS "-O2;-Wall;-Werror" SKIP_UNITY_BUILD_INCLUSION ON)
file(GLOB tests CONFIGURE_DEPENDS ../simd/*_test.cpp)

add_executable(simd_test ${library} ${tests} ../support/main.cpp)
set_target_properties(simd_test PROPERTIES UNITY_BUILD ON)
target_include_directories(simd_test PRIVATE "${root}/include" "${root}/src" "${root}/tests")
target_link_libraries(simd_test PRIVATE gtest -static)
