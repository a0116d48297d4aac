find_package(ICU 71 REQUIRED COMPONENTS uc i18n)
find_library(UCHARDET_LIBRARY uchardet)

if(UCHARDET_LIBRARY)
  add_executable(detect_driver EXCLUDE_FROM_ALL driver.cpp)
  target_link_libraries(detect_driver PRIVATE charsift::core ICU::uc ICU::i18n "${UCHARDET_LIBRARY}")
endif()
