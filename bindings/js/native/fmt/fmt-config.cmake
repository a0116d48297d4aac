# Stands in for fmt's own package, which refuses a 32-bit target. The core uses only fmt's headers.
add_library(fmt::fmt-header-only INTERFACE IMPORTED)
set_target_properties(fmt::fmt-header-only PROPERTIES INTERFACE_COMPILE_DEFINITIONS FMT_HEADER_ONLY
                                                      INTERFACE_INCLUDE_DIRECTORIES "${library_headers}")
