# Not built by default: it links only after bench/codec/run has built the peers. Its sources need none of their headers,
# so the linter can read them anywhere.
find_package(fmt REQUIRED)
find_package(ICU 71 REQUIRED COMPONENTS uc)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(peers "${PROJECT_SOURCE_DIR}/build/peers")
add_executable(codec_bench EXCLUDE_FROM_ALL ${sources})
target_include_directories(codec_bench PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_directories(codec_bench PRIVATE "${peers}/conda/lib" "${peers}/rust/target/release")
target_link_libraries(codec_bench PRIVATE charsift::charsift fmt::fmt ICU::uc rust_peers simdutf curl)
