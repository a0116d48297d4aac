# The test libraries for another system, for which Debian has no builds.
set(gtest /usr/src/googletest/googletest)
add_library(gtest STATIC "${gtest}/src/gtest-all.cc")
add_library(GTest::gtest ALIAS gtest)
target_include_directories(gtest SYSTEM PUBLIC "${gtest}/include" PRIVATE "${gtest}")
target_compile_options(gtest PRIVATE -O0 -w)

add_library(rapidcheck INTERFACE)
target_include_directories(rapidcheck INTERFACE "${CMAKE_CURRENT_LIST_DIR}")
