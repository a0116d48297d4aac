# charsift_embed(TARGET SYMBOL FILE [SOURCE...])
# Puts the bytes of FILE into the static library TARGET, for `extern "C" const Type SYMBOL`, aligned to 64 bytes.
# The SOURCEs get the file's size as a macro, such as CHARSIFT_MODEL_SIZE for the symbol charsift_model.
function(charsift_embed target symbol file)
  cmake_path(ABSOLUTE_PATH file)
  file(SIZE "${file}" size)
  string(TOUPPER "${symbol}_SIZE=${size}" definition)
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_DEFINITIONS ${definition})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")

  charsift_embedding_source(hidden ${symbol} "${file}" HIDDEN)
  if(NOT CHARSIFT_SHARED_DATA)
    target_sources(${target} PRIVATE "${hidden}")
    return()
  endif()
  charsift_embedding_source(exported ${symbol} "${file}" EXPORTED)
  target_sources(charsift_data PRIVATE "${exported}")
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:charsift_data>)

  # An installed static library still holds the bytes itself.
  add_library(${symbol}_object OBJECT "${hidden}")
  set_property(GLOBAL APPEND PROPERTY charsift_embedded ${target}:${symbol}_object)
endfunction()

if(CHARSIFT_SHARED_DATA)
  add_library(charsift_data SHARED)
  set_target_properties(charsift_data PROPERTIES OUTPUT_NAME "charsift-data-${PROJECT_VERSION}")
  install(TARGETS charsift_data LIBRARY DESTINATION "${private_folder}" COMPONENT data
                                RUNTIME DESTINATION "${private_folder}" COMPONENT data)
endif()

# Lets the installed `target`, which goes to `folder`, find the private libraries.
function(charsift_find_private_libraries target folder)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  cmake_path(ABSOLUTE_PATH private_folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  file(RELATIVE_PATH way "${folder}" "${private_folder}")
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "${own_folder}/${way}")
endfunction()

# Writes a source that has the assembler take the file as it is. As an array's initializer it would cost the compiler
# minutes. It is an object of its own, so that a program links it only if it uses it.
function(charsift_embedding_source result symbol file visibility)
  if(APPLE)
    set(symbol _${symbol})
    set(start .const_data)
    set(HIDDEN ".private_extern ${symbol}")
  elseif(WIN32)
    set(start [[.section .rdata,\"dr\"]])
    set(EXPORTED ".section .drectve\\n.ascii \\\" -export:${symbol},data\\\"\\n${start}")
  else()
    set(start ".section .rodata.${symbol}")
    if(CMAKE_CXX_COMPILER_TARGET MATCHES wasm OR CMAKE_SYSTEM_NAME MATCHES "WASI|Emscripten")
      string(APPEND start [[,\"\",@]])
    endif()
    set(HIDDEN ".hidden ${symbol}")
    set(EXPORTED ".type ${symbol}, %object")
    set(end ".size ${symbol}, . - ${symbol}")
  endif()
  string(TOLOWER ${symbol}_${visibility}.cpp name)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/generated/${name}")
  string(JOIN "\\n" lines "${start}" ".globl ${symbol}" "${${visibility}}" ".balign 64" "${symbol}:"
                          ".incbin \\\"${file}\\\"" "${end}" .text)
  file(CONFIGURE OUTPUT "${source}" CONTENT "asm(\"@lines@\");\n" @ONLY)
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${file}" SKIP_UNITY_BUILD_INCLUSION ON)
  set(${result} "${source}" PARENT_SCOPE)
endfunction()
