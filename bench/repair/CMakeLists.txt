add_executable(repair_driver EXCLUDE_FROM_ALL driver.cpp)
target_link_libraries(repair_driver PRIVATE charsift::charsift)
