cmake_minimum_required(VERSION 3.22)
project(charsift VERSION 0.1.0 DESCRIPTION "Any web bytes to the right Unicode" LANGUAGES CXX)

option(CHARSIFT_TESTS "Build the tests" OFF)
option(CHARSIFT_PYTHON "Build the Python extension" ${CHARSIFT_TESTS})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0) # The presets compile files together, which spares reading the same headers again.
# Options are aggregates whose members all have defaults, so naming only some of them is the normal use.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
# A unit that includes source files makes g++ take them for headers.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
# libstdc++ 12's stable_sort calls a function that it deprecates itself, and clang 19 blames the caller.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

add_subdirectory(src)

if(CHARSIFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL AND EXISTS "${PROJECT_SOURCE_DIR}/bench")
  add_subdirectory(bench/detect)
  add_subdirectory(bench/codec)
  add_subdirectory(bench/agreement)
  add_subdirectory(bench/repair)
endif()
