file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(skrender ${sources})
target_link_libraries(skrender PRIVATE app_common)
