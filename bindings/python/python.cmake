# The extension `charsift._native`. Outside pip's build, BUILD/python holds the whole package, ready to be imported.
set(package "${PROJECT_BINARY_DIR}/python/charsift")
file(GLOB bindings CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/native/*.cpp")
Python_add_library(charsift_python MODULE WITH_SOABI ${bindings})
set_target_properties(charsift_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}")
target_include_directories(charsift_python PRIVATE .)
target_link_libraries(charsift_python PRIVATE charsift::charsift pybind11::headers)
# pybind11 is slow to optimize, and only three files have loops over text.
target_compile_options(charsift_python PRIVATE -O1)
set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/native/str.cpp" "${CMAKE_CURRENT_LIST_DIR}/native/distinct.cpp"
                            "${CMAKE_CURRENT_LIST_DIR}/native/column.cpp"
                            PROPERTIES COMPILE_OPTIONS -O3)

if(SKBUILD)
  install(TARGETS charsift_python LIBRARY DESTINATION charsift COMPONENT python)
  install(FILES "${CMAKE_CURRENT_LIST_DIR}/_charsift_command.py" DESTINATION . COMPONENT python)
  return()
endif()

file(MAKE_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/charsift/*.py")
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK "${module}" "${package}/${name}" SYMBOLIC)
endforeach()
