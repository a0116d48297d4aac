add_executable(repair_driver EXCLUDE_FROM_ALL driver.cpp)
target_include_directories(repair_driver PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(repair_driver PRIVATE charsift::core)
