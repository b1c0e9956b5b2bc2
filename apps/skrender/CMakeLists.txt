file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(skrender EXCLUDE_FROM_ALL ${sources})
target_link_libraries(skrender PRIVATE app_common)
