if(CMAKE_CROSSCOMPILING)
  include(cross/libraries.cmake)
else()
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
endif()
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

# Tests spend their time in the library; optimizing them as well only slows the build.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(test_support PUBLIC charsift::charsift GTest::gtest nlohmann_json::nlohmann_json rapidcheck)
set_source_files_properties(support/shared.cpp PROPERTIES COMPILE_DEFINITIONS
                            "CHARSIFT_SHARED_DIR=\"${PROJECT_SOURCE_DIR}/../shared\"")

# One program for each folder that holds *_test.cpp files.
file(GLOB all_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
if(WIN32) # These need POSIX, or headers that are not packaged for Windows.
  list(FILTER all_tests EXCLUDE REGEX "^(fuzz|avx512)/")
else()
  list(FILTER all_tests EXCLUDE REGEX "^windows/")
endif()
foreach(source IN LISTS all_tests)
  get_filename_component(module "${source}" DIRECTORY)
  if(NOT TARGET ${module}_test)
    add_executable(${module}_test)
    target_link_libraries(${module}_test PRIVATE test_support)
    gtest_discover_tests(${module}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
  endif()
  target_sources(${module}_test PRIVATE "${source}")
endforeach()

target_link_libraries(capi_test PRIVATE charsift::c)
if(WIN32)
  return()
endif()

file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/target.cpp fuzz/*_targets.cpp)
add_library(fuzz_targets STATIC ${fuzz_targets})
target_link_libraries(fuzz_targets PUBLIC test_support ${fmt_target})
target_link_libraries(fuzz_test PRIVATE fuzz_targets)
# Only the preset `fuzz` can link this.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/libfuzzer.cpp)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(cpp_driver agreement/cpp_driver.cpp)
target_link_libraries(cpp_driver PRIVATE charsift::core)
