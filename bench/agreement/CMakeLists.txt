# Not built by default: it links only after bench/agreement/run has built the peer.
find_package(fmt REQUIRED)

add_executable(agreement EXCLUDE_FROM_ALL main.cpp)
target_include_directories(agreement PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/tests")
target_link_directories(agreement PRIVATE "${PROJECT_SOURCE_DIR}/build/peers/rust/target/release")
target_link_libraries(agreement PRIVATE charsift::core fmt::fmt rust_peers)
