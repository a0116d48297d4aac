# libcharsift.so: the C API, with all of the C++ library hidden inside.
add_library(charsift_c SHARED)
add_library(charsift::c ALIAS charsift_c)
charsift_modules(charsift_c ../bindings/c)
target_link_libraries(charsift_c PRIVATE charsift::charsift ${fmt_target})
# Hidden visibility alone would still export the standard library's templates.
set(exports "${CMAKE_CURRENT_LIST_DIR}/exports.map")
if(APPLE)
  target_link_options(charsift_c PRIVATE "LINKER:-exported_symbol,_charsift_*" LINKER:-dead_strip_dylibs)
elseif(MSVC)
  set_target_properties(charsift_c PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
else()
  target_link_options(charsift_c PRIVATE "LINKER:--version-script=${exports}" LINKER:--as-needed)
endif()
if(CHARSIFT_SHARED_DATA)
  charsift_find_private_libraries(charsift_c "${CMAKE_INSTALL_LIBDIR}")
endif()
set_target_properties(charsift_c PROPERTIES OUTPUT_NAME charsift EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 0
                                            LINK_DEPENDS "${exports}" INTERFACE_COMPILE_FEATURES "")
