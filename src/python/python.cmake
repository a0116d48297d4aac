# The extension `charsift._native`. Outside pip's build, BUILD/python holds the whole package, ready to be imported.
set(package "${PROJECT_BINARY_DIR}/python/charsift")
file(GLOB bindings CONFIGURE_DEPENDS python/*.cpp)
Python_add_library(charsift_python MODULE WITH_SOABI ${bindings})
set_target_properties(charsift_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}")
target_include_directories(charsift_python PRIVATE .)
target_link_libraries(charsift_python PRIVATE charsift::charsift pybind11::headers)
# pybind11 is slow to optimize, and only two files have loops over text.
target_compile_options(charsift_python PRIVATE -O1)
set_source_files_properties(python/str.cpp python/distinct.cpp PROPERTIES COMPILE_OPTIONS -O3)

if(SKBUILD)
  install(TARGETS charsift_python LIBRARY DESTINATION charsift COMPONENT python)
  install(FILES "${PROJECT_SOURCE_DIR}/python/_charsift_command.py" DESTINATION . COMPONENT python)
  return()
endif()

file(MAKE_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/python/charsift/*.py")
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK "${module}" "${package}/${name}" SYMBOLIC)
endforeach()
