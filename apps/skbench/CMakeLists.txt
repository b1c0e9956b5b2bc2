# skbench looks inside the library, so unlike the other programs it sees the private headers.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(skbench ${sources})
target_include_directories(skbench PRIVATE
  "$<TARGET_PROPERTY:skrender_objects,INTERFACE_INCLUDE_DIRECTORIES>")
target_link_libraries(skbench PRIVATE app_common)
include(sort/sort.cmake)
