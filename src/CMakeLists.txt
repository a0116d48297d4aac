add_compile_definitions("CHARSIFT_VERSION=\"${PROJECT_VERSION}\"")

find_package(fmt REQUIRED)
# Only Highway's headers are used; src/simd/dispatch.cpp says why.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

# Adds every source file of the named module folders to `target`. In a unity build each module is one unit.
function(charsift_modules target)
  foreach(module IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${module}/*.cpp")
    target_sources(${target} PRIVATE ${sources})
    # Highway includes a kernel's file once for each target, and the codecs' speed depends on what is inlined.
    if(NOT module MATCHES "^(simd|codec)$")
      set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${module})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/include" PRIVATE .)
  target_compile_features(${target} PUBLIC cxx_std_20)
endfunction()

add_library(charsift_core STATIC)
add_library(charsift::core ALIAS charsift_core)
charsift_modules(charsift_core core tables simd codec markup http escape detect sniff)
target_link_libraries(charsift_core PRIVATE fmt::fmt-header-only)
target_include_directories(charsift_core SYSTEM PRIVATE "${HIGHWAY_INCLUDE_DIR}")

set(model "${CMAKE_CURRENT_SOURCE_DIR}/detect/model.bin")
file(SIZE "${model}" model_size)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${model}")
set_source_files_properties(detect/model.cpp PROPERTIES OBJECT_DEPENDS "${model}" COMPILE_DEFINITIONS
                            "CHARSIFT_MODEL_FILE=\"${model}\";CHARSIFT_MODEL_SIZE=${model_size}")

find_package(ICU 71 REQUIRED COMPONENTS uc i18n)
find_package(Threads REQUIRED)

add_library(charsift_full STATIC)
add_library(charsift::charsift ALIAS charsift_full)
set_target_properties(charsift_full PROPERTIES OUTPUT_NAME charsift)
charsift_modules(charsift_full unicode io transcode bom repair options article mapping census feed lint warc migrate)
target_link_libraries(charsift_full PUBLIC charsift::core PRIVATE ICU::uc ICU::i18n fmt::fmt Threads::Threads)
include(lint/rules.cmake)

# Debian 12 has CMake packages for few of the decompressors.
foreach(library_and_header IN ITEMS z:zlib.h deflate:libdeflate.h zstd:zstd.h lz4:lz4frame.h brotlidec:brotli/decode.h)
  string(REPLACE ":" ";" parts "${library_and_header}")
  list(POP_FRONT parts library header)
  find_library(${library}_LIBRARY ${library} REQUIRED)
  find_path(${library}_INCLUDE_DIR ${header} REQUIRED)
  target_link_libraries(charsift_full PRIVATE "${${library}_LIBRARY}")
  target_include_directories(charsift_full SYSTEM PRIVATE "${${library}_INCLUDE_DIR}")
endforeach()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)

add_executable(charsift)
set_target_properties(charsift PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
charsift_modules(charsift report cli)
target_include_directories(charsift SYSTEM PRIVATE "${MUSTACHE_INCLUDE_DIR}")
target_link_libraries(charsift PRIVATE charsift::charsift CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
                                       Threads::Threads)
# The command only passes buffers on, and its libraries are slow to optimize.
target_compile_options(charsift PRIVATE -O1)
include(net/net.cmake)

if(CHARSIFT_PYTHON)
  include(python/python.cmake)
endif()
