cmake_minimum_required(VERSION 3.22)
project(charsift VERSION 0.2.0 DESCRIPTION "Any web bytes to the right Unicode" LANGUAGES CXX)

option(CHARSIFT_TESTS "Build the tests" OFF)
option(CHARSIFT_PYTHON "Build the Python extension" ${CHARSIFT_TESTS})
option(CHARSIFT_CORE_ONLY "Build only charsift::core" OFF)
option(CHARSIFT_SHARED_DATA "Keep the model and the lexicon in one shared library, which all binaries use" OFF)
option(CHARSIFT_HEADER_ONLY_FMT "Link no library of fmt" OFF)
set(CHARSIFT_PYTHON_KITS "" CACHE STRING "Folders with a Python's include/ and python.lib, each for one more extension")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0) # The presets compile files together, which spares reading the same headers again.
include(cmake/compiler.cmake)

if(SKBUILD) # A wheel keeps the command inside the package.
  set(CMAKE_INSTALL_BINDIR charsift/_bin)
  set(CMAKE_INSTALL_LIBDIR charsift/_lib)
  set(CMAKE_INSTALL_DATAROOTDIR "${SKBUILD_DATA_DIR}/share")
endif()
include(GNUInstallDirs)
# For the libraries that only charsift's own binaries load.
set(private_folder "${CMAKE_INSTALL_LIBDIR}/charsift")
if(WIN32)
  set(private_folder "${CMAKE_INSTALL_BINDIR}")
endif()
include(cmake/dependencies.cmake)
# The installed archive links only with the versions that it was compiled for, so its packages name these very files.
set(linked_files ${ICU_I18N_LIBRARY} ${ICU_UC_LIBRARY} ${fmt_LIBRARY} -pthread)

if(NOT PROJECT_IS_TOP_LEVEL)
  add_subdirectory(src EXCLUDE_FROM_ALL)
  return()
endif()

add_subdirectory(src)
include(cmake/install.cmake)
include(cmake/deb.cmake)

if(CHARSIFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(TARGET charsift AND NOT CMAKE_CROSSCOMPILING AND EXISTS "${PROJECT_SOURCE_DIR}/bench")
  add_subdirectory(bench/detect)
  add_subdirectory(bench/codec)
  add_subdirectory(bench/documents)
  add_subdirectory(bench/agreement)
  add_subdirectory(bench/repair)
  add_subdirectory(bench/warc)
endif()
