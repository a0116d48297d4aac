# The command links `charsift_net`, which loads `charsift_transport` on first use: see transport.hpp.
add_library(charsift_transport MODULE os/http/transport/client.cpp os/http/transport/server.cpp)
set_target_properties(charsift_transport PROPERTIES PREFIX "" OUTPUT_NAME "charsift-transport-${PROJECT_VERSION}"
                                                    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(charsift_transport PRIVATE . ../include)
target_include_directories(charsift_transport SYSTEM PRIVATE "${BOOST_INCLUDE_DIR}")
target_compile_options(charsift_transport PRIVATE -O1)
target_link_libraries(charsift_transport PRIVATE CURL::libcurl Threads::Threads "$<$<PLATFORM_ID:Windows>:ws2_32;mswsock>")

file(GLOB net_sources CONFIGURE_DEPENDS os/http/*.cpp jobs/fetch/*.cpp jobs/serve/*.cpp)
add_library(charsift_net STATIC ${net_sources})
target_include_directories(charsift_net PRIVATE .)
target_compile_definitions(charsift_net PRIVATE "CHARSIFT_TRANSPORT_FILE=\"$<TARGET_FILE_NAME:charsift_transport>\"")
target_compile_options(charsift_net PRIVATE -O1)
target_link_libraries(charsift_net PUBLIC charsift::charsift PRIVATE ${fmt_target} ${CMAKE_DL_LIBS})

target_link_libraries(charsift PRIVATE charsift_net)
add_dependencies(charsift charsift_transport)
set_property(TARGET charsift APPEND PROPERTY BUILD_RPATH "${own_folder}")
install(TARGETS charsift_transport LIBRARY DESTINATION "${private_folder}" COMPONENT command)
