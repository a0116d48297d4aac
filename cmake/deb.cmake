# For `cpack`, which scripts/package runs.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The charsift authors")
set(CPACK_PACKAGE_DESCRIPTION "Decodes, detects, converts, repairs and checks the encodings of web documents.
Holds the command, the C library and the static C++ libraries.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# What a program needs that links charsift::charsift.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libicu-dev, libfmt-dev")
include(CPack)
