add_executable(bare_inflate EXCLUDE_FROM_ALL bare_inflate.cpp)
target_include_directories(bare_inflate SYSTEM PRIVATE "${deflate_INCLUDE_DIR}")
target_link_libraries(bare_inflate PRIVATE "${deflate_LIBRARY}")
