# Lists the headers in rules/ for rules.cpp, so that a new rule is one new file.
file(GLOB rule_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_LIST_DIR}/rules" "${CMAKE_CURRENT_LIST_DIR}/rules/*.hpp")
list(TRANSFORM rule_files REPLACE "\\.hpp$" "" OUTPUT_VARIABLE rule_names)
list(JOIN rule_names ", " rule_names)
list(TRANSFORM rule_files REPLACE "(.+)" "#include \"jobs/check/rules/\\1\"\n" OUTPUT_VARIABLE rule_includes)
list(JOIN rule_includes "" rule_includes)
file(CONFIGURE OUTPUT generated/jobs/check/rule_list.inc CONTENT "${rule_includes}#define CHARSIFT_RULES ${rule_names}\n")
target_include_directories(charsift_full PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
