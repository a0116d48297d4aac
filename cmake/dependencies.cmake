# Finds every library before anything is built, so that one error names all that are missing.

# A compiler from a conda environment has its own C library, so the system's libraries must not come before conda's.
if(DEFINED ENV{CONDA_PREFIX})
  set(conda_prefix "$ENV{CONDA_PREFIX}")
  cmake_path(IS_PREFIX conda_prefix "${CMAKE_CXX_COMPILER}" NORMALIZE is_conda_compiler)
  if(is_conda_compiler)
    list(APPEND CMAKE_PREFIX_PATH "${conda_prefix}")
  endif()
endif()

set(missing "")
macro(charsift_need found debian_package)
  if(NOT ${found})
    list(APPEND missing ${debian_package})
  endif()
endmacro()

# Sets `advice` to the lines that install what is missing.
macro(charsift_advise)
  list(REMOVE_DUPLICATES missing)
  list(JOIN missing " " packages)
  string(CONCAT advice "On Debian or Ubuntu, run:\n  sudo apt-get install ${packages}\n"
                       "Elsewhere, environment.yml lists conda-forge's packages.\n")
endmacro()

# charsift::core uses only the headers of these two; src/base/simd/dispatch.cpp says why for Highway.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h)
charsift_need(HIGHWAY_INCLUDE_DIR libhwy-dev)
find_package(fmt QUIET)
charsift_need(fmt_FOUND libfmt-dev)
set(missing_for_core "${missing}")

if(NOT CHARSIFT_CORE_ONLY)
  find_package(Threads REQUIRED)
  find_package(ICU 71 QUIET COMPONENTS uc i18n)
  charsift_need(ICU_FOUND libicu-dev)
  if(CHARSIFT_HEADER_ONLY_FMT)
    set(fmt_target fmt::fmt-header-only)
  else()
    set(fmt_target fmt::fmt)
    find_library(fmt_LIBRARY fmt)
    charsift_need(fmt_LIBRARY libfmt-dev)
  endif()

  # Debian 12 has CMake packages for few of the decompressors.
  foreach(entry IN ITEMS z:zlib.h:zlib1g-dev deflate:libdeflate.h:libdeflate-dev zstd:zstd.h:libzstd-dev
                         lz4:lz4frame.h:liblz4-dev brotlidec:brotli/decode.h:libbrotli-dev)
    string(REPLACE ":" ";" parts "${entry}")
    list(POP_FRONT parts library header debian_package)
    find_library(${library}_LIBRARY ${library})
    find_path(${library}_INCLUDE_DIR ${header})
    charsift_need(${library}_LIBRARY ${debian_package})
    charsift_need(${library}_INCLUDE_DIR ${debian_package})
    list(APPEND decompressors "${${library}_LIBRARY}")
    list(APPEND decompressor_headers "${${library}_INCLUDE_DIR}")
  endforeach()

  # A project that embeds the core need not have the other libraries.
  if(missing AND NOT missing_for_core AND NOT PROJECT_IS_TOP_LEVEL)
    charsift_advise()
    message(STATUS "charsift: only charsift::core is available, for the rest needs more libraries. ${advice}")
    set(CHARSIFT_CORE_ONLY ON)
    set(missing "")
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CHARSIFT_CORE_ONLY)
  set(has_command ON)
  set(missing_for_library "${missing}")
  set(missing "")
  find_package(CLI11 QUIET)
  charsift_need(CLI11_FOUND libcli11-dev)
  find_package(nlohmann_json QUIET)
  charsift_need(nlohmann_json_FOUND nlohmann-json3-dev)
  find_package(CURL 7.85 QUIET)
  charsift_need(CURL_FOUND libcurl4-openssl-dev)
  find_path(BOOST_INCLUDE_DIR boost/beast.hpp)
  charsift_need(BOOST_INCLUDE_DIR libboost-dev)

  # The Python package does not use the command, so pip goes on without it.
  if(missing AND SKBUILD)
    charsift_advise()
    set(absent_command "The command was not built with this Python package, for it needs more libraries. ${advice}")
    message(WARNING "${absent_command}")
    set(has_command OFF)
    set(missing "")
  endif()
  list(PREPEND missing ${missing_for_library})
endif()

if(CHARSIFT_PYTHON_KITS)
  find_path(PYBIND11_INCLUDE_DIR pybind11/pybind11.h)
  charsift_need(PYBIND11_INCLUDE_DIR pybind11-dev)
endif()

if(CHARSIFT_PYTHON)
  if(NOT DEFINED Python_EXECUTABLE AND NOT DEFINED ENV{CONDA_PREFIX} AND EXISTS /usr/bin/python3)
    set(Python_EXECUTABLE /usr/bin/python3) # The one that the scripts use.
  endif()
  find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
  charsift_need(Python_FOUND python3-dev)
  if(Python_FOUND)
    find_package(pybind11 2.10 CONFIG QUIET)
    charsift_need(pybind11_FOUND pybind11-dev)
  endif()
endif()

if(missing)
  charsift_advise()
  message(FATAL_ERROR "charsift needs libraries that are missing or too old. ${advice}")
endif()
