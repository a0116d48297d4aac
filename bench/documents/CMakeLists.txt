# Not built by default: it links only after bench/rust/build has built the peers.
find_package(fmt REQUIRED)

add_executable(documents_bench EXCLUDE_FROM_ALL main.cpp chart.cpp)
target_link_directories(documents_bench PRIVATE "${PROJECT_SOURCE_DIR}/build/peers/rust/target/release")
target_link_libraries(documents_bench PRIVATE charsift::core fmt::fmt rust_peers)
