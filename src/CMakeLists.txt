add_compile_definitions("CHARSIFT_VERSION=\"${PROJECT_VERSION}\"")

# Adds every source file of the named folders to `target`. In a unity build each folder is one unit.
function(charsift_modules target)
  foreach(module IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS "${module}/*.cpp")
    target_sources(${target} PRIVATE ${sources})
    # Highway includes a kernel's file once for each target, and the codecs' speed depends on what is inlined.
    if(NOT module MATCHES "/(simd|codec)$")
      string(MAKE_C_IDENTIFIER ${module} unit)
      set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${unit})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" PRIVATE .)
  target_compile_features(${target} PUBLIC cxx_std_20)
endfunction()

add_library(charsift_core STATIC)
add_library(charsift::core ALIAS charsift_core)
charsift_modules(charsift_core base base/tables base/simd syntax syntax/http syntax/sql text/codec text/escape text/detect
                 text/repair text/repair/core_only text/restore text/restore/original document document/fix)
set_target_properties(charsift_core PROPERTIES EXPORT_NAME core)
target_link_libraries(charsift_core PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)
target_include_directories(charsift_core SYSTEM PRIVATE "${HIGHWAY_INCLUDE_DIR}")
if(cxx_std_23 IN_LIST CMAKE_CXX_COMPILE_FEATURES)
  set_source_files_properties(base/append_in_place.cpp PROPERTIES COMPILE_OPTIONS ${CMAKE_CXX23_STANDARD_COMPILE_OPTION}
                                                                  SKIP_UNITY_BUILD_INCLUSION ON)
endif()

include(../cmake/embed.cmake)
charsift_embed(charsift_core charsift_model text/detect/model.bin text/detect/model.cpp)

if(CHARSIFT_CORE_ONLY)
  return()
endif()

add_library(charsift_full STATIC)
add_library(charsift::charsift ALIAS charsift_full)
set_target_properties(charsift_full PROPERTIES EXPORT_NAME charsift)
charsift_modules(charsift_full text/unicode text/unicode/repair document/transcode document/blocks os os/${system_folder}
                 jobs/bom jobs/convert jobs/mapping jobs/census jobs/feed jobs/check jobs/warc jobs/migrate jobs/sql
                 report/words)
target_link_libraries(charsift_full PUBLIC charsift::core INTERFACE "$<INSTALL_INTERFACE:${linked_files}>"
                      PRIVATE "$<BUILD_INTERFACE:ICU::uc;ICU::i18n;${fmt_target};Threads::Threads;${decompressors}>")
target_compile_definitions(charsift_full PRIVATE U_SHOW_CPLUSPLUS_API=0 U_SHOW_CPLUSPLUS_HEADER_API=0)
target_include_directories(charsift_full SYSTEM PRIVATE ${decompressor_headers})
# No public function decompresses. With this in an object of its own, only the command and Python load the libraries.
set_source_files_properties(os/decompress.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
charsift_embed(charsift_full charsift_lexicon text/restore/lexicon.bin text/unicode/repair/entry_points.cpp)
include(jobs/check/rules.cmake)
include(../bindings/c/c.cmake)

if(CHARSIFT_PYTHON OR CHARSIFT_PYTHON_KITS)
  include(../bindings/python/python.cmake)
endif()

if(NOT has_command)
  return()
endif()

add_executable(charsift)
set_target_properties(charsift PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
charsift_modules(charsift report cli)
target_link_libraries(charsift PRIVATE charsift::charsift CLI11::CLI11 ${fmt_target} nlohmann_json::nlohmann_json
                                       Threads::Threads)
# The command only passes buffers on, and its libraries are slow to optimize.
target_compile_options(charsift PRIVATE -O1)
if(MINGW)
  target_link_options(charsift PRIVATE -municode LINKER:--stack,8388608) # `wmain`, and as much stack as elsewhere.
endif()
install(TARGETS charsift COMPONENT command)
charsift_find_private_libraries(charsift "${CMAKE_INSTALL_BINDIR}")
include(os/http/http.cmake)
include(cli/manual.cmake)
