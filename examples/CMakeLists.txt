cmake_minimum_required(VERSION 3.22)
project(charsift_examples C CXX)

find_package(charsift 0.1 REQUIRED)

add_executable(decode_c decode.c)
target_link_libraries(decode_c PRIVATE charsift::c)

add_executable(decode_cpp decode.cpp)
target_link_libraries(decode_cpp PRIVATE charsift::core)

add_executable(check_cpp check.cpp)
target_link_libraries(check_cpp PRIVATE charsift::charsift)
