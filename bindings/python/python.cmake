# The extension `charsift._native`. Outside pip's build, BUILD/python holds the whole package, ready to be imported.
set(package "${PROJECT_BINARY_DIR}/python/charsift")
file(GLOB bindings CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/native/*.cpp")

function(charsift_extension target folder)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${folder}")
  target_include_directories(${target} PRIVATE .)
  target_link_libraries(${target} PRIVATE charsift::charsift ${fmt_target})
  # pybind11 is slow to optimize, and only four files have loops over text.
  target_compile_options(${target} PRIVATE -O1)
endfunction()
set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/native/str.cpp" "${CMAKE_CURRENT_LIST_DIR}/native/distinct.cpp"
                            "${CMAKE_CURRENT_LIST_DIR}/native/column.cpp" "${CMAKE_CURRENT_LIST_DIR}/native/direct_str.cpp"
                            PROPERTIES COMPILE_OPTIONS -O3)

# For tools/package, which cannot run the Pythons that it builds for: BUILD/kits/NAME holds the extension of each kit.
foreach(kit IN LISTS CHARSIFT_PYTHON_KITS)
  cmake_path(GET kit FILENAME name)
  add_library(charsift_${name} MODULE ${bindings})
  charsift_extension(charsift_${name} "${PROJECT_BINARY_DIR}/kits/${name}")
  set_target_properties(charsift_${name} PROPERTIES PREFIX "")
  target_include_directories(charsift_${name} SYSTEM PRIVATE "${kit}/include" "${PYBIND11_INCLUDE_DIR}")
  target_link_libraries(charsift_${name} PRIVATE "$<$<PLATFORM_ID:Windows>:${kit}/python.lib>")
endforeach()
if(NOT CHARSIFT_PYTHON)
  return()
endif()

Python_add_library(charsift_python MODULE WITH_SOABI ${bindings})
charsift_extension(charsift_python "${package}")
target_link_libraries(charsift_python PRIVATE pybind11::headers)

if(SKBUILD)
  add_custom_target(charsift_wheel)
  add_dependencies(charsift_wheel charsift_python)
  if(has_command)
    add_dependencies(charsift_wheel charsift_manual)
  else()
    file(WRITE "${PROJECT_BINARY_DIR}/absent.txt" "${absent_command}")
    install(FILES "${PROJECT_BINARY_DIR}/absent.txt" TYPE BIN COMPONENT python)
  endif()
  charsift_find_private_libraries(charsift_python charsift)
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
