# The component `libraries`: headers, libraries, the CMake package and the pkg-config files. All can be moved.
include(CMakePackageConfigHelpers)

set(libraries charsift_core)
if(NOT CHARSIFT_CORE_ONLY)
  list(APPEND libraries charsift_full charsift_c)
endif()
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/charsift")
install(TARGETS ${libraries} EXPORT charsift COMPONENT libraries INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
get_property(embedded GLOBAL PROPERTY charsift_embedded) # See embed.cmake.
foreach(entry IN LISTS embedded)
  string(REPLACE ":" ";" parts "${entry}")
  list(POP_FRONT parts library object)
  set(archive "\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_LIBDIR}/$<TARGET_FILE_NAME:${library}>")
  install(CODE "execute_process(COMMAND \"${CMAKE_AR}\" rs \"${archive}\" \"$<TARGET_OBJECTS:${object}>\"
                                COMMAND_ERROR_IS_FATAL ANY)" COMPONENT libraries)
endforeach()
install(DIRECTORY include/charsift TYPE INCLUDE COMPONENT libraries)
install(EXPORT charsift NAMESPACE charsift:: FILE charsiftConfig.cmake DESTINATION "${package_folder}"
        COMPONENT libraries)
write_basic_package_version_file(charsiftConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/charsiftConfigVersion.cmake" DESTINATION "${package_folder}" COMPONENT libraries)
install(FILES LICENSE NOTICE TYPE DOC COMPONENT libraries)

function(charsift_pkg_config name summary)
  list(JOIN ARGN " " libs)
  file(RELATIVE_PATH to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(cmake/charsift.pc.in ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" COMPONENT libraries)
endfunction()

charsift_pkg_config(charsift-core "the C++ core" -lcharsift_core)
if(NOT CHARSIFT_CORE_ONLY)
  charsift_pkg_config(charsift-c "the C API" -lcharsift)
  charsift_pkg_config(charsift "the C and C++ libraries" -lcharsift -lcharsift_full -lcharsift_core ${linked_files})
endif()
