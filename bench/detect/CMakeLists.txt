find_package(ICU 71 REQUIRED COMPONENTS uc i18n)
find_library(UCHARDET_LIBRARY uchardet)

if(UCHARDET_LIBRARY)
  add_executable(detect_driver EXCLUDE_FROM_ALL driver.cpp)
  target_link_directories(detect_driver PRIVATE "${PROJECT_SOURCE_DIR}/build/peers/rust/target/release")
  target_link_libraries(detect_driver PRIVATE charsift::core ICU::uc ICU::i18n "${UCHARDET_LIBRARY}" rust_peers)
endif()

# It reads the detector's own headers, for what the public ones do not show.
add_executable(detection_probe EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/tools/detection/probe.cpp")
target_include_directories(detection_probe PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(detection_probe PRIVATE charsift::core)
