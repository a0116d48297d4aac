# Makes a folder that holds only Highway's and fmt's headers, so that none of the host's C library is found with them.
set(library_headers "${CMAKE_BINARY_DIR}/library_headers")
file(MAKE_DIRECTORY "${library_headers}")
foreach(header IN ITEMS hwy/highway.h fmt/format.h)
  cmake_path(GET header PARENT_PATH name)
  find_path(${name}_PARENT ${header} PATHS /usr/local/include /usr/include REQUIRED)
  file(CREATE_LINK "${${name}_PARENT}/${name}" "${library_headers}/${name}" SYMBOLIC)
endforeach()
